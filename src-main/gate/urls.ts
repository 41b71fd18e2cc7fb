// Finds the URLs in a text, each in the one spelling under which it is remembered.

const MAX_URLS = 2000;

/** Up to where a Markdown link's text ends and its target begins. */
const REST = String.raw`(?:(?!\]\()[^\s<>"\x60\\|“”。，）]){1,4000}`;
const FULL = String.raw`\b(?:(?:https?|ssh|git)://|git@)${REST}`;
const IN_RESULTS = new RegExp(FULL, 'gi');
/** People leave the scheme out. */
const IN_SPEECH = new RegExp(
  String.raw`${FULL}|(?<![\w.@/-])(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}(?:[:/]${REST})?`,
  'gi',
);

/** Two spellings are one only if they send the same bytes to the same host, whether over http or https. */
export function spell(url: string): string {
  if (/^(git@|ssh:|git:)/.test(url)) return url;
  const parsed = URL.parse(/^https?:/i.test(url) ? url : `https://${url}`);
  return parsed ? parsed.href.slice(parsed.protocol.length + 2) : url;
}

/** Cuts at the bracket that closes one which was opened before the URL. */
function balanced(text: string): string {
  let depth = 0;
  for (const { 0: bracket, index } of text.matchAll(/[()[\]]/g)) {
    if ((depth += '(['.includes(bracket) ? 1 : -1) < 0) return text.slice(0, index);
  }
  return text;
}

function withoutPunctuation(text: string): string {
  let end = text.length;
  while (end > 0 && ".,;:!?'*_".includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

export function urlsIn(text: string, from: 'result' | 'user'): string[] {
  if (from === 'result' && !text.includes('://') && !text.includes('git@')) return [];
  const found = new Set<string>();
  for (const [match] of text.matchAll(from === 'user' ? IN_SPEECH : IN_RESULTS).take(MAX_URLS)) {
    const whole = balanced(match);
    // A full stop may or may not be the URL's own, and a fetch leaves the fragment out.
    for (const reading of [whole, withoutPunctuation(whole), whole.replace(/#.*/, '')]) found.add(reading);
  }
  return Array.from(found, spell);
}
