// From the commands of a line to what the gate decides on.
import type { CommandPart, Pattern, Term } from '#preload/commands.ts';
import { DECLARING, isHarmlessBuiltin, isOwnVariable, variableArgs, variableName } from './builtins.ts';
import { isInterpreter } from './interpreters.ts';
import { isLive, type Arg, type Invocation, type Surroundings } from './invocation.ts';
import { whyOpaque } from './opacity.ts';
import { Place } from './places.ts';
import { riskyArgs } from './risks.ts';
import { stemOf } from './stems.ts';
import { choosesCode, type Variables } from './variables.ts';
import { destinationOf } from './walk.ts';

/** A word stays the same word when a wrapper hands it on, or an option's value is cut from it. */
type WordId = Arg['pieces'];

const spelled = (text: string, live = true): Term => ({ text, live, guarded: true });

function guardedWords(invocation: Invocation): Set<WordId> {
  const exports =
    invocation.name === 'export' ||
    invocation.args.some(({ text }) => DECLARING.has(invocation.name) && text.startsWith('-'));
  const variables = variableArgs(invocation).filter((arg) => exports || !isOwnVariable(arg));
  const computed = invocation.args.slice(0, 1).filter(isLive);
  return new Set(
    [...riskyArgs(invocation), ...(invocation.launch?.guarded ?? []), ...variables, ...computed].map(
      ({ pieces }) => pieces,
    ),
  );
}

function assignmentTerms({ assignments, args, name }: Invocation): Term[] {
  return assignments
    .filter(({ text }) => name !== 'read' || !text.startsWith('IFS='))
    .map((arg) => ({ text: arg.text, live: true, guarded: args.length > 0 || !isOwnVariable(arg) }));
}

/** The redirects that write a file, reach the network or supply code. */
function redirectTerms({ redirects, launch }: Invocation): Term[] {
  return redirects.flatMap(({ descriptor, operator, target }): Term[] => {
    const { text } = target;
    const isDuplicate = operator.endsWith('&') && /^(\d+-?|-)$/.test(text);
    const isPipe = target.pieces.length === 1 && target.dynamic && /^[<>]\(/.test(text);
    if (isDuplicate || isPipe || /^\/dev\/(null|stdout|stderr|fd\/[12])$/.test(text)) return [];
    const onlyReads = operator.startsWith('<') && operator !== '<>';
    if (onlyReads && !launch?.readsCode && !/^\/dev\/(tcp|udp)\//.test(target.value ?? text)) return [];
    return [spelled(descriptor + operator), { text, live: isLive(target), guarded: onlyReads }];
  });
}

function spell(invocation: Invocation, guarded: Set<WordId>): Term[] {
  const words = invocation.args.map((arg) => ({
    text: arg.text,
    live: isLive(arg),
    guarded: guarded.has(arg.pieces),
  }));
  const { launch, input, name } = invocation;
  const pipedCode =
    launch?.readsCode && isInterpreter(name) && !input.document && !input.file ? [spelled('<&0')] : [];
  return [...assignmentTerms(invocation), ...words, ...redirectTerms(invocation), ...pipedCode];
}

/** A rule for a wrapper covers what it launches only by naming the program and all that is guarded in it. */
function spellingsOf(invocation: Invocation): Term[][] {
  const spellings: Term[][] = [];
  const guarded = new Set<WordId>();
  for (let outer: Invocation | undefined = invocation; outer; outer = outer.launcher) {
    for (const word of guardedWords(outer)) guarded.add(word);
    spellings.push(spell(outer, guarded));
    if (outer.args[0]) guarded.add(outer.args[0].pieces);
  }
  return spellings;
}

/** Its code comes from somewhere that a pattern cannot name, so any pattern would be a bare interpreter. */
function runsUnnamedCode({ launch, input, redirects }: Invocation): boolean {
  const isNamed =
    (input.document ?? input.file) !== undefined && redirects.length > 0 && input.sources.length === 0;
  return Boolean(
    (launch?.readsCode && !isNamed) || launch?.code?.dynamic || (launch?.file && isLive(launch.file)),
  );
}

function proposalsFor(invocation: Invocation, all: Invocation[], terms: Term[]): Pattern[] {
  const launched = all.find(({ launcher }) => launcher === invocation);
  if (runsUnnamedCode(invocation) || terms.length === 0) return [];
  const { args, launch } = invocation;
  const inner = launch?.runner && launched && guardedWords(launched).size === 0 ? launched : invocation;
  const stem = stemOf(inner);
  const start = assignmentTerms(invocation).length;
  const kept = start + args.length - inner.args.length + (stem ?? 0);
  if (stem === undefined || terms.slice(kept, start + args.length).some(({ guarded }) => guarded))
    return [terms];
  return [[...terms.slice(0, kept), '*', ...terms.slice(start + args.length)], terms];
}

function isHarmless(
  invocation: Invocation,
  { spellings, opaque, blocked }: CommandPart,
  variables: Variables,
): boolean {
  const { args, launch, launcher, name } = invocation;
  if (opaque || blocked || spellings[0]?.some(({ guarded }) => guarded)) return false;
  // What a wrapper starts is a program of that name, and no builtin.
  if (launcher && !launcher.launch?.transparent && name !== 'echo') return false;
  return (
    args.length === 0 ||
    (launch?.transparent ? args[0]?.text === name : isHarmlessBuiltin(invocation, variables))
  );
}

function describe(invocation: Invocation, all: Invocation[], variables: Variables): CommandPart {
  const { text, args, assignments, expression, launch } = invocation;
  const spellings = expression === undefined ? spellingsOf(invocation) : [[spelled(text)]];
  const opaque = whyOpaque(invocation, variables);
  const words = args.map((arg) => arg.text);
  const set = [...assignments, ...variableArgs(invocation), ...(launch?.guarded ?? [])].map(variableName);
  return {
    text,
    words,
    opaque,
    spellings,
    expected: args.flatMap(
      ({ value, dynamic, pieces }) =>
        (dynamic && !pieces.every(({ quoted }) => quoted) ? value?.split(/\s+/) : value) ?? null,
    ),
    programs: [...words.slice(0, 1), ...set.filter(choosesCode).map((name) => `${name}=`)],
    proposals: opaque ? [] : proposalsFor(invocation, all, spellings[0] ?? []),
  };
}

function mayStray(invocation: Invocation, surroundings: Surroundings): boolean {
  if (invocation.name !== 'cd' && invocation.name !== 'pushd') return false;
  // An earlier `cd` may have failed, so `..` could lead anywhere.
  if (invocation.args.some((arg) => isLive(arg) || arg.text.includes('..'))) return true;
  const destination = destinationOf(invocation);
  return destination === undefined || !new Place(destination).isInWorkspace(surroundings);
}

export function partsOf(
  found: Invocation[],
  variables: Variables,
  whyBlocked: (invocation: Invocation) => string | undefined,
  surroundings: Surroundings,
): CommandPart[] {
  const described = found.flatMap((invocation) => {
    const { expression } = invocation;
    if (expression !== undefined && variables.isArithmeticSafe(expression)) return [];
    const part = { ...describe(invocation, found, variables), blocked: whyBlocked(invocation) };
    if (part.spellings[0]?.length === 0 && !part.opaque && !part.blocked) return [];
    return { invocation, part, harmless: isHarmless(invocation, part, variables) };
  });
  // A line of harmless parts alone still needs one rule.
  const lead =
    described.find(({ harmless }) => !harmless) ??
    described.find(({ invocation }) => invocation.name === 'echo') ??
    described.at(-1);
  return described.map(({ invocation, part, harmless }) => {
    if (!harmless || !lead || part === lead.part) return part;
    const strays = mayStray(invocation, surroundings);
    const programs =
      invocation.launch && !/^(command|builtin|exec|eval|time|trap)$/.test(invocation.name)
        ? part.programs
        : [];
    return { ...part, programs, harmless: { beside: lead.part.spellings, strays } };
  });
}
