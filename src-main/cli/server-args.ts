// In `mcp add … --args`, a server's options may have the names of Sluice's own, and the parser would take them.

/** Those that make sense beside a command. */
const OWN_WITH_VALUE = ['--command', '--env', '--timeout', '--allow', '--workspace'];
const OWN_SWITCHES = ['--replace', '--json'];

function areOwnOptions([word, ...rest]: string[]): boolean {
  if (word === undefined) return true;
  if (OWN_SWITCHES.includes(word) || OWN_WITH_VALUE.some((name) => word.startsWith(`${name}=`)))
    return areOwnOptions(rest);
  return OWN_WITH_VALUE.includes(word) && rest.length > 0 && areOwnOptions(rest.slice(1));
}

/** Marks every word after `--args` as the server's, except Sluice's own options at the very end. */
export function markServerArgs(words: string[]): string[] {
  const at = words.findIndex((word) => /^--(args(=.*)?)?$/s.test(word));
  const before = words.slice(0, at);
  const isAdding = before.some((word, index) => word === 'mcp' && before[index + 1] === 'add');
  if (at === -1 || words[at] === '--' || !isAdding) return words;

  const after = words.slice(at + 1);
  const ownFrom = after.includes('--')
    ? -1
    : after.findIndex((_, index) => areOwnOptions(after.slice(index)));
  const own = ownFrom === -1 ? [] : after.slice(ownFrom);
  const marked = words
    .slice(at, words.length - own.length)
    .filter((word, index) => word !== '--args' && !(word === '--' && index === 1))
    .map((word) => (word.startsWith('--args=') ? word : `--args=${word}`));
  return [...before, ...marked, ...own];
}
