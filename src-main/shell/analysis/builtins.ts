// The shell's own commands: which variables they set, and which of them need no rule.
import { isLive, setOf, type Arg, type Invocation } from './invocation.ts';
import { leadingOptions } from './options.ts';
import { changesEnvironment, type Variables } from './variables.ts';

export const DECLARING = setOf('export declare typeset local readonly');

const ALWAYS_HARMLESS = setOf(
  'cd pushd popd pwd echo true false : exit return break continue shift type sleep',
);

const READ_OPTIONS = '-r -s -e -a= -d= -i= -n= -N= -p= -t= -u=';

/** The arguments that name a variable which the command sets or unsets. */
export function variableArgs({ name, args }: Invocation): Arg[] {
  const rest = args.slice(1);
  if (DECLARING.has(name) || name === 'unset') return rest.filter(({ text }) => !/^[-+]/.test(text));
  if (name === 'getopts') return rest.slice(1, 2);
  if (name === 'mapfile' || name === 'readarray') return rest.slice(-1);
  if (name !== 'read' && name !== 'printf' && name !== 'wait') return [];
  const { options, rest: operands } = leadingOptions(rest, name === 'read' ? READ_OPTIONS : '-v= -p=');
  const named = options.flatMap((option) =>
    name !== 'read' || option.name === '-a' ? (option.value ?? []) : [],
  );
  return name === 'read' ? [...named, ...operands] : named;
}

export const variableName = ({ text }: Arg): string => /^[A-Za-z_]\w*(?=\+?=|\[|$)/.exec(text)?.[0] ?? '';

/** A subscript is evaluated, and a computed name could be any. */
export const isOwnVariable = (arg: Arg): boolean =>
  /^[A-Za-z_]\w*(\+?=|$)/.test(arg.text) && !changesEnvironment(variableName(arg));

/** `test -v` evaluates a subscript, so no operand may be able to become that option. */
function isPlainTest(operands: Arg[], variables: Variables): boolean {
  return operands.every(
    (arg, index) =>
      arg.text !== '-v' &&
      !variables.maySplit(arg) &&
      !(
        arg.mayBeOption &&
        (operands[index + 1]?.dynamic || operands[index + 1]?.text.slice(1).includes('['))
      ),
  );
}

const SHELL_OPTIONS = /^( [-+][euxvEfC]+| [-+][euxvE]*o (pipefail|errexit|nounset|xtrace))+$/;

/** `%n` sets a variable. */
const isPlainFormat = (format: Arg | undefined): boolean =>
  format !== undefined &&
  !isLive(format) &&
  !format.text.startsWith('-') &&
  !/%[^a-zA-Z%]*[hjlLtz]*n/.test(format.text);

/** Given to a variable that is an array already, a value in parentheses is expanded again. */
const isPlainDeclaration = (arg: Arg, variables: Variables): boolean =>
  isOwnVariable(arg) && (!/[$`(]/.test(arg.text) || variables.isSetOnlyOnce(variableName(arg)));

/** Whether it only steers the line or prints, leaving aside its assignments and redirects. */
export function isHarmlessBuiltin(invocation: Invocation, variables: Variables): boolean {
  const [program, ...operands] = invocation.args;
  const name = program?.text ?? '';
  if (name === 'test' || name === '[') return isPlainTest(operands, variables);
  if (name === 'set') return SHELL_OPTIONS.test(operands.map(({ text }) => ` ${text}`).join(''));
  if (name === 'printf') return isPlainFormat(operands[0]);
  if (name === 'local') return operands.every((arg) => isPlainDeclaration(arg, variables));
  if (name === 'unset') return operands.every(isOwnVariable);
  if (name === 'read' || name === 'wait')
    return !operands.some(({ mayBeOption }) => mayBeOption) && variableArgs(invocation).every(isOwnVariable);
  return ALWAYS_HARMLESS.has(name);
}
