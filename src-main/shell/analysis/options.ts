// Reading a program's options.
import { likely, type Arg } from './invocation.ts';

export interface Option {
  /** `-x` or `--name`. */
  name: string;
  arg: Arg;
  value?: Arg;
}

export interface LeadingOptions {
  options: Option[];
  /** The first operand and all that follows it. */
  rest: Arg[];
  /** The first option that the list does not name. It was taken to have no value. */
  unknown?: string;
}

function tail(arg: Arg, start: number): Arg {
  return { ...arg, text: arg.text.slice(start), value: arg.value?.slice(start) };
}

/**
 * Reads the options before the first operand, as getopt does. `known` lists them with spaces between:
 * `-x` has no value, `-x=` has one, and `-x?` has one only if it is attached.
 */
export function leadingOptions(args: Arg[], known: string): LeadingOptions {
  const has = (name: string): boolean => ` ${known} `.includes(` ${name} `);
  const found: LeadingOptions = { options: [], rest: [] };
  let next = 0;
  const read = (name: string, arg: Arg, attached: Arg | undefined): boolean => {
    const [needsValue, mayHaveValue] = [has(`${name}=`), has(`${name}?`)];
    if (!needsValue && !mayHaveValue && !has(name) && !/^-\d$/.test(name)) found.unknown ??= name;
    const value = needsValue ? (attached ?? args[next++]) : mayHaveValue ? attached : undefined;
    found.options.push({ name, arg, value });
    return needsValue || mayHaveValue;
  };
  for (let arg; (arg = args[next]) && /^-./s.test(arg.text);) {
    const { text } = arg;
    next++;
    if (text === '--') break;
    const [long = ''] = text.split('=', 1);
    if (text.startsWith('--')) read(long, arg, long === text ? undefined : tail(arg, long.length + 1));
    else
      for (let at = 1; at < text.length; at++)
        if (read(`-${text[at]}`, arg, at + 1 < text.length ? tail(arg, at + 1) : undefined)) break;
  }
  return { ...found, rest: args.slice(next) };
}

/** Whether the word gives the option: a letter may stand among others, and a long name may be cut short. */
export function givesOption(word: string, option: string): boolean {
  if (!word.startsWith('-')) return false;
  const [name = ''] = word.split('=', 1);
  if (option.startsWith('--')) return name.length > 2 && option.startsWith(name);
  if (option.length > 2) return name === option || name === `-${option}`;
  return /^-[A-Za-z\d]*/.exec(word)?.[0].includes(option.slice(1)) === true;
}

export const hasOption = (args: Arg[], ...options: string[]): boolean =>
  args.some((arg) => options.some((option) => givesOption(likely(arg), option)));

export const operandsOf = (args: Arg[]): Arg[] => args.filter((arg) => !likely(arg).startsWith('-'));
