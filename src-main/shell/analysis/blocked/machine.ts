// Commands that wreck or halt the machine.
import { likely, ownArgs, setOf, type Arg, type Invocation } from '../invocation.ts';
import { operandsOf } from '../options.ts';
import { resolvePath } from '../places.ts';

const FORMATS =
  /^(mkfs(\..+)?|mke2fs|mkswap|mkdosfs|mkntfs|newfs(_.+)?|wipefs|blkdiscard|[cs]?fdisk|[cs]?gdisk|g?parted|diskpart|pvcreate|format-volume|clear-disk)$/;
const HALTS = setOf('shutdown reboot halt poweroff stop-computer restart-computer');
const HALTING_VERBS = setOf('poweroff reboot halt kexec soft-reboot suspend hibernate rescue emergency');
const FORK_LOOP = /\bfork\s+while\b|\b(while\s*\(?\s*(True|true|1)\s*\)?|loop)\s*[:{]\s*(os\.)?fork\b/;

const ORDINARY_DEVICE =
  /^\/dev\/(null|zero|full|u?random|std(in|out|err)|tty|clipboard|(fd|pts|shm|tcp|udp)(\/.*)?)$/;

function formats(name: string, words: string[]): boolean {
  if (name === 'diskutil') return /^(erase|partition|zero|random|secureErase|reformat)/i.test(words[0] ?? '');
  if (name === 'cryptsetup') return words.includes('luksFormat');
  if (name === 'format') return words.some((word) => /^[a-z]:$/i.test(word));
  const onlyLists = /disk$|parted$/.test(name) && words.some((word) => word === '-l' || word === '--list');
  return FORMATS.test(name) && !onlyLists;
}

function halts(name: string, words: string[]): boolean {
  if (name === 'init' || name === 'telinit') return words[0] === '0' || words[0] === '6';
  if (name === 'systemctl' || name === 'loginctl' || name === 'launchctl')
    return words.some((word) => HALTING_VERBS.has(word.replace(/\.target$/, '')));
  return HALTS.has(name);
}

function writtenPaths({ name, redirects }: Invocation, args: Arg[]): (string | undefined)[] {
  const redirected = redirects
    .filter(({ operator }) => operator.includes('>'))
    .map(({ target }) => target.value);
  const operands = operandsOf(args).map(({ value }) => value);
  if (name === 'dd') return [...redirected, ...operands.map((word) => /^of=(.*)/.exec(word ?? '')?.[1])];
  if (/^(tee|shred|truncate)$/.test(name)) return [...redirected, ...operands];
  return /^(cp|mv|install|ddrescue)$/.test(name) ? [...redirected, operands.at(-1)] : redirected;
}

export function harmsMachine(invocation: Invocation): string | undefined {
  const { name, launch, cwd } = invocation;
  const args = ownArgs(invocation);
  const words = args.map(likely);
  // A project's own script may have such a name.
  const isSystemProgram =
    !/^\.\/|^\w.*\//.test(invocation.args[0]?.text ?? '') || /^\/(usr\/)?s?bin$/.test(cwd ?? '');
  const acts = isSystemProgram && !words.includes('--help') && !words.includes('--version');
  if (acts && formats(name, words))
    return `${name} formats or partitions a disk. If that is needed, ask the user to do it.`;
  if (acts && halts(name, words))
    return `${name} would shut down or restart the machine. If that is needed, ask the user to do it.`;
  if (invocation.multiplies || FORK_LOOP.test(launch?.code?.text ?? ''))
    return 'It starts copies of itself without end (a fork bomb). Start a fixed number of processes instead.';
  const device = writtenPaths(invocation, args)
    .map((path) => resolvePath(path, cwd))
    .find(
      (path = '') =>
        (path.startsWith('/dev/') && !ORDINARY_DEVICE.test(path)) || path === '/proc/sysrq-trigger',
    );
  return (
    device && `It writes straight to the device ${device}. Write to a file instead, or ask the user to do it.`
  );
}
