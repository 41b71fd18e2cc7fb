// Deleting, or changing the owner or mode of, everything in the root, a home folder or a system folder.
import { likely, literal, ownArgs, type Arg, type Invocation, type Surroundings } from '../invocation.ts';
import { hasOption, operandsOf } from '../options.ts';
import { HOMES, Place, placesOf } from '../places.ts';

/** These may not go whole, but what is in them may. */
const PILLARS = [
  ...HOMES,
  ...placesOf(`/usr/local /usr/src /var/lib /var/log /var/db /var/spool /opt /srv /mnt /media /run /snap /nix /private
    /Applications /Library /Volumes /mnt/c /d /c/ProgramData /usr/local/bin /usr/local/lib`),
  new Place('/c/Program Files'),
];

/** Nothing in these may go either. */
const SYSTEM =
  placesOf(`/bin /sbin /boot /etc /lib /lib32 /lib64 /proc /sys /dev /System /c/Windows /usr/bin /usr/sbin
  /usr/lib /usr/lib64 /usr/libexec /usr/include /usr/share`);
const SCRATCH = new Place('/dev/shm');

const BY_NAME = /^-(i?name|i?path|i?regex|i?wholename|inum|samefile|empty)$/;
const BY_NAME_OR_OWNER = new RegExp(`${BY_NAME.source}|^-((no)?(user|group)|[ug]id)$`);

function isVital(place: Place, surroundings: Surroundings): boolean {
  const { whole } = place;
  const pillars = [...PILLARS, ...SYSTEM, new Place(surroundings.sluiceHome)];
  const isOwnProject =
    whole.is(new Place(surroundings.workspace)) && !HOMES[0]?.isIn(whole) && whole.names.length === 2;
  if (!isOwnProject && pillars.some((pillar) => whole.holds(pillar))) return true;
  const isProject = surroundings.workspace !== '/' && whole.isInWorkspace(surroundings);
  return !isProject && !whole.isIn(SCRATCH) && SYSTEM.some((folder) => whole.isIn(folder));
}

/** The folders that `find` goes through, unless it picks files by name. */
function sweptBy({ name, args }: Invocation, filters = BY_NAME): Arg[] {
  if (name !== 'find') return [];
  const rest = args.slice(1).filter(({ text }) => !/^-[HLPEXdsx]$/.test(text));
  const words = rest.map(likely);
  const tests = words.findIndex((word) => /^[-(!]/.test(word));
  const action = words.findIndex((word) => /^-(delete|exec|ok)/.test(word));
  const picks = words
    .slice(0, action === -1 ? undefined : action)
    .some(
      (word, index) =>
        filters.test(word) &&
        !/^(!|-not)$/.test(words[index - 1] ?? '') &&
        !/^\.?\*$/.test(words[index + 1] ?? ''),
    );
  if (picks) return [];
  return tests === 0 || rest.length === 0 ? [literal('.')] : rest.slice(0, tests === -1 ? undefined : tests);
}

function targetsOf(invocation: Invocation): Arg[] {
  const { name } = invocation;
  const args = ownArgs(invocation);
  const operands = operandsOf(args);
  if (name === 'find') return args.some(({ text }) => text === '-delete') ? sweptBy(invocation) : [];
  if (name === 'rsync') return args.some(({ text }) => text.startsWith('--del')) ? operands.slice(-1) : [];
  if (name === 'rimraf') return operands;
  if (!/^(rm|shred|chmod|chown|chgrp)$/.test(name)) return [];
  const filters = name.startsWith('ch') ? BY_NAME_OR_OWNER : BY_NAME;
  const found = operands.flatMap(({ sources }) =>
    sources.slice(-1).flatMap((source) => sweptBy(source, filters)),
  );
  const isRecursive = hasOption(args, '-R', '--recursive') || (name === 'rm' && hasOption(args, '-r'));
  const named =
    name.startsWith('ch') && !hasOption(args, '--reference')
      ? operands.slice(operands.length > 1 ? 1 : 0)
      : operands;
  return isRecursive ? [...named, ...found] : found;
}

export function wipesFolder(invocation: Invocation, surroundings: Surroundings): string | undefined {
  const target = targetsOf(invocation).find((arg) => {
    const place = Place.of(arg, invocation.cwd);
    return place && isVital(place, surroundings);
  });
  if (!target) return undefined;
  const verb = invocation.name.startsWith('ch') ? 'change' : 'remove';
  const where = likely(target).startsWith('/') ? '' : ` in ${invocation.cwd}`;
  return `It would ${verb} files throughout ${likely(target)}${where}, which is the root, a home folder or a system folder. Name the files or the project folder that you mean.`;
}
