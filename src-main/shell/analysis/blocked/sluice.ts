// Ending Sluice itself, or taking a port that it listens on.
import {
  likely,
  ownArgs,
  programName,
  setOf,
  type Arg,
  type Invocation,
  type Surroundings,
} from '../invocation.ts';
import { hasOption, leadingOptions, operandsOf } from '../options.ts';

/** The command line starts under node, and the window under either of the others. */
const NAMES = ['sluice', 'electron', 'node', programName(process.execPath)];

const PGREP_OPTIONS = '-u= -U= -g= -G= -P= -s= -t= -F= --signal= --parent= --pidfile= --uid= --euid=';
const CLIENTS = setOf(
  'ssh scp sftp curl psql mysql redis-cli mongosh lsof ps top mkdir grep rg echo printf git',
);

const MAX_REPEATS = 3;

function matchesSluice(pattern: string, subjects: string[]): boolean {
  // Such a pattern could take for ever to try.
  if (/\)[*+{]/.test(pattern) || pattern.split(/[*+?{]/).length > MAX_REPEATS + 1)
    return /sluice|electron|node/i.test(pattern);
  try {
    const expression = new RegExp(pattern, 'i');
    return subjects.some((subject) => expression.test(subject));
  } catch {
    return false;
  }
}

const namesOwnPort = (args: Arg[], { ownPorts }: Surroundings): boolean =>
  args.some((arg) => ownPorts.includes(Number(/(?:^|[:=]|^-p)(\d{1,5})(?:\/tcp)?$/.exec(likely(arg))?.[1])));

/** Whether the processes that the command picks, to list or to end, include Sluice. */
function picksSluice(invocation: Invocation, surroundings: Surroundings): boolean {
  const { name, input } = invocation;
  const args = ownArgs(invocation);
  if (name === 'lsof' || name === 'fuser' || name === 'kill-port') return namesOwnPort(args, surroundings);
  if (/^(killall|pidof|taskkill|stop-process)$/.test(name)) {
    const operands = operandsOf(args).map(likely);
    const isByPattern = name === 'killall' && hasOption(args, '-r', '-m', '--regexp');
    const isWholeUser = name === 'killall' && hasOption(args, '-u', '--user') && operands.length < 2;
    return (
      isWholeUser ||
      operands.some((word) =>
        isByPattern
          ? matchesSluice(word, NAMES)
          : NAMES.includes(programName(word)) || surroundings.ownPids.includes(Number(word)),
      )
    );
  }
  if (/^e?grep$/.test(name) && input.sources.some((source) => source.name === 'ps')) {
    const [pattern] = operandsOf(args);
    return pattern?.value !== undefined && !hasOption(args, '-v') && matchesSluice(pattern.value, NAMES);
  }
  if (name !== 'pkill' && name !== 'pgrep') return false;
  const { options, rest } = leadingOptions(
    args.filter(({ text }) => !/^-(\d+|[A-Z]{3,}\d?)$/.test(text)),
    PGREP_OPTIONS,
  );
  const has = (...names: string[]): boolean => options.some((option) => names.includes(option.name));
  const parent = options.find((option) => option.name === '-P' || option.name === '--parent')?.value;
  if (parent) return surroundings.ownPids.includes(Number(parent.value));
  const [pattern] = rest;
  if (!pattern || has('-v', '--inverse')) return has('-v', '--inverse', '-u', '-U', '--uid', '--euid');
  if (pattern.value === undefined) return false;
  return matchesSluice(
    has('-x', '--exact') ? `^(${pattern.value})$` : pattern.value,
    has('-f', '--full') ? [...NAMES, process.execPath] : NAMES,
  );
}

function killsSluice(invocation: Invocation, surroundings: Surroundings): boolean {
  const { name } = invocation;
  const args = ownArgs(invocation);
  const [first = '', second] = args.map(likely);
  if (first === '-0' || first === '-l' || (first === '-s' && second === '0')) return false;
  if (name === 'killall5') return true;
  if (name === 'fuser') return hasOption(args, '-k') && picksSluice(invocation, surroundings);
  if (name !== 'kill') return /kill|^stop-process$/.test(name) && picksSluice(invocation, surroundings);
  // The first word with a dash is the signal, unless it is all there is.
  const targets = args.slice(
    /^-[sn]$/.test(first) ? 2 : first.startsWith('-') && second !== undefined ? 1 : 0,
  );
  return targets.some(
    (arg) =>
      /^(-1|\$\{?PPID\}?)$/.test(likely(arg)) ||
      surroundings.ownPids.includes(Math.abs(Number(likely(arg)))) ||
      arg.sources.some((source) => picksSluice(source, surroundings)),
  );
}

function takesOwnPort(invocation: Invocation, surroundings: Surroundings): boolean {
  const { name, assignments } = invocation;
  if (CLIENTS.has(name) || surroundings.ownPorts.length === 0) return false;
  const args = [...assignments, ...ownArgs(invocation)];
  const serves = /^(nc|ncat|netcat)$/.test(name)
    ? hasOption(args, '-l')
    : args.some(({ text }) => /^(http\.server|runserver)$/.test(text));
  const ports = args.filter(
    ({ text }, index) =>
      serves ||
      /^(PORT=|--(port|listen|bind|inspect)=|-p\d)/.test(text) ||
      /^(-[plbS]|--(port|listen|bind|publish))$/.test(args[index - 1]?.text ?? ''),
  );
  // In `-p 8080:80` the first is the port that is taken, and in TCP-LISTEN:8080,fork the only one.
  const taken = args.flatMap((arg) => {
    const port = (ports.includes(arg) ? /^(\d+):\d+$/ : /^TCP\d?-LISTEN:(\d+)/i).exec(arg.text)?.[1];
    return port ? [{ ...arg, value: port }] : ports.includes(arg) ? [arg] : [];
  });
  return namesOwnPort(taken, surroundings);
}

export function harmsSluice(invocation: Invocation, surroundings: Surroundings): string | undefined {
  if (killsSluice(invocation, surroundings))
    return 'It could end Sluice itself. End a background command with stop_command, or kill the one process by its id.';
  return takesOwnPort(invocation, surroundings)
    ? 'Sluice itself listens on that port. Choose another.'
    : undefined;
}
