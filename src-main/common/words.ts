const NUMBER = new Intl.NumberFormat('en');

/** "1 file", "2,000 files". */
export function count(amount: number, one: string, many = `${one}s`): string {
  return `${NUMBER.format(amount)} ${amount === 1 ? one : many}`;
}

export function size(bytes: number): string {
  if (bytes < 1024) return count(bytes, 'byte');
  return bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KB` : `${Number((bytes / 2 ** 20).toFixed(1))} MB`;
}

/** Shortens to `length` characters at most, never through the middle of one. */
export function shorten(text: string, length: number, marker = '…'): string {
  if (text.length <= length) return text;
  return text.slice(0, length - marker.length).replace(/[\ud800-\udbff]$/, '') + marker;
}

export function firstLine(text: string, length: number): string {
  return shorten(text.trimStart().split('\n', 1)[0]?.trim() ?? '', length);
}
