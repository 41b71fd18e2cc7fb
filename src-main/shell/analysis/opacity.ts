// When what a command runs cannot be told from the line.
import { variableArgs } from './builtins.ts';
import { isInterpreter } from './interpreters.ts';
import type { Arg, Invocation } from './invocation.ts';
import { RESERVED } from './syntax.ts';
import type { Variables } from './variables.ts';

/** Bash runs the substitution in `a[$(…)]` whenever it takes that text for a variable's name or a number. */
const SUBSCRIPT_CODE = /(\w\[[^\]]{0,200}|^\w+\+?=\([^]*)(\$\(|`)/;

const hidesCode = ({ pieces }: Arg): boolean =>
  SUBSCRIPT_CODE.test(pieces.map(({ kind, text }) => (kind === 'text' ? text : 'x')).join(''));

/** A computed folder leaves the program's name known, as in `"$VENV/bin/python"`. */
function isComputed(program: Arg, variables: Variables): boolean {
  if (!program.dynamic) return program.glob;
  const last = program.pieces.findLast(({ text }) => text !== '');
  const isFilledIn = program.pieces.every(({ kind }) => kind === 'text');
  return isFilledIn || last?.kind !== 'text' || !last.text.includes('/') || variables.maySplit(program);
}

export function whyOpaque(invocation: Invocation, variables: Variables): string | undefined {
  const { name, args, assignments, launch, launcher, input, expression } = invocation;
  const [program] = args;
  if (invocation.opaque ?? launch?.opaque) return invocation.opaque ?? launch?.opaque;
  if (program && isComputed(program, variables)) return 'the name of the program is computed';
  if (launcher && RESERVED.has(name)) return 'its syntax is wrong or unusual';
  const evaluated = /^(let|test|\[)$/.test(name) ? args : [...assignments, ...variableArgs(invocation)];
  if (evaluated.some(hidesCode) || /['\\]\$?[(`$]|'\w+\[/.test(expression ?? ''))
    return 'quoted text would be evaluated as a command';
  if (!launch) return undefined;
  if (launch.own?.some((arg) => variables.maySplit(arg))) return `the arguments of ${name} are computed`;
  if (isInterpreter(name)) return undefined;
  if (launch.file?.text.startsWith('<(')) return `${name} runs the output of another command`;
  if (launch.readsCode && !input.document && (!input.file || input.sources.length > 0))
    return `${name} runs what comes on its input`;
  return launch.script?.dynamic || (launch.script?.glob && !input.document)
    ? `the script that ${name} runs is computed`
    : undefined;
}
