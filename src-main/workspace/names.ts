// Names that mean something other than a file on Windows.

const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³])$/i;

const isDevice = (name: string): boolean => DEVICE.test(name.split('.', 1)[0]?.trimEnd() ?? '');

/** Why Windows must not be handed this path at all, if there is a reason. */
export function windowsProblem(path: string, workspace: string): string | undefined {
  const spelt = path.replaceAll('/', '\\');
  if (/^(\\\\[?.]|\\\?\?)\\/.test(spelt)) return 'is a device path';
  // Merely looking at a share sends the user's credentials to its server.
  const share = /^\\\\[^\\]*\\?[^\\]*/.exec(spelt)?.[0];
  if (share && !`${workspace}\\`.toLowerCase().startsWith(`${share}\\`.toLowerCase())) {
    return 'is on a network share other than the workspace’s';
  }
  if (/^[a-z]:(?!\\)/i.test(spelt)) return 'is relative to a drive’s current folder';
  for (const name of spelt.replace(/^[a-z]:/i, '').split('\\')) {
    if (name.includes(':')) return 'names a hidden stream of a file';
    if (isDevice(name)) return `uses the reserved name ${name}`;
    if (/[. ]$/.test(name) && !/^\.\.?$/.test(name)) return 'has a name that ends in a dot or a space';
  }
  return undefined;
}

/** Elsewhere such names are legal, but a new one is a mistake, and breaks the project for Windows users. */
export function newNameProblem(path: string): string | undefined {
  if (/^[a-z]:[\\/]|\\/i.test(path)) return 'is a Windows path; on this system paths use / and have no drive';
  const name = path.slice(path.lastIndexOf('/') + 1);
  return DEVICE.test(name) ? `uses ${name}, a name that Windows reserves for a device` : undefined;
}
