// What a line does to its variables.
import { setOf, type Arg } from './invocation.ts';
import type { Piece } from './syntax.ts';

/** These decide which code a program's name stands for. */
const CHOOSES_CODE = /^(PATH|path|BASH_ENV|ENV|BASH_(CMDS|ALIASES)|EXECIGNORE|(LD|DYLD)_\w+)$/;

/** These act on later commands without an `export`, or are usually exported already. */
const ACTS_AT_ONCE =
  /^(HOME|IFS|CDPATH|(OLD)?PWD|PS4|SHELL(OPTS)?|GLOBIGNORE|POSIXLY_CORRECT|S?RANDOM|SECONDS|OPTIND|HISTCMD|LINENO|TMPDIR|EDITOR|VISUAL|PAGER|(BASH|GIT_|NODE_|PYTHON|SSH_|XDG_|LC_|TEXTDOMAIN)\w*|npm_\w+|\w+_(proxy|PROXY))$/;

/** Bash fills these with text from the line or from input. */
const FILLED_BY_BASH = /^([\d@*_-]+|REPLY|OPTARG|MAPFILE|(OLD)?PWD|DIRSTACK|FUNCNAME|BASH\w*)$/;

const NUMERIC = setOf('RANDOM SECONDS LINENO EPOCHSECONDS PIPESTATUS UID EUID COLUMNS');

export const choosesCode = (name: string): boolean => CHOOSES_CODE.test(name);

export const changesEnvironment = (name: string): boolean =>
  choosesCode(name) || ACTS_AT_ONCE.test(name) || Object.hasOwn(process.env, name);

export class Variables {
  readonly #latest = new Map<string, string | undefined>();
  /** Every value that each has been given; undefined for one that comes from input. */
  readonly #history = new Map<string, (Arg | undefined)[]>();

  assign(name: string, value: Arg | undefined): void {
    this.#latest.set(name, value?.value);
    const history = this.#history.get(name) ?? [];
    this.#history.set(name, history);
    history.push(value);
  }

  isSet(name: string): boolean {
    return this.#latest.has(name);
  }

  valueOf(name: string): string | undefined {
    return this.#latest.get(name);
  }

  // Ask what follows only once the whole line is known: in a loop, a later assignment comes first.

  isSetOnlyOnce(name: string): boolean {
    return (this.#history.get(name) ?? []).length <= 1;
  }

  /** Whether evaluating the expression meets only numbers. */
  isArithmeticSafe(expression: string): boolean {
    const joinsNames = /[\w}]"*\$|[\w}]"+\w|\}\w/.test(expression);
    const rest = expression
      .replace(/\$\{#\w+(\[[@*]\])?\}|\$[#?$!]|\$\(\(/g, ' ')
      .replace(/\$\{([A-Za-z]\w*(?:\[\d+\])?)\}|\$(?=[A-Za-z])/g, ' $1')
      .replace(/\b\d\w*/g, ' ');
    if (joinsNames || /[$`'\\]/.test(rest)) return false;
    return (rest.match(/\w+/g) ?? []).every((name) => this.#isNumber(name));
  }

  /** Whether the argument could turn into no word, or into several that the line chooses. */
  maySplit({ pieces, glob }: Arg): boolean {
    const mayVanish = pieces.every(
      ({ quoted, variable }) => !quoted && variable !== undefined && !this.isSet(variable),
    );
    return glob || mayVanish || pieces.some((piece) => !piece.quoted && !this.#isOneWord(piece));
  }

  #isNumber(name: string): boolean {
    const isOwn = this.isSet(name) || (/^[a-z]/.test(name) && !changesEnvironment(name));
    const isNumeric = ({ kind, text }: Piece): boolean => kind === 'number' || /^-?\d*$/.test(text);
    return (isOwn || NUMERIC.has(name)) && this.#always(name, ({ pieces }) => pieces.every(isNumeric));
  }

  #isOneWord({ kind, variable }: Piece): boolean {
    if (variable === undefined) return kind !== 'output';
    return this.#always(variable, ({ dynamic, text }) => !dynamic && /^[\w./:+@-]+$/.test(text));
  }

  #always(name: string, test: (value: Arg) => boolean): boolean {
    return (
      !FILLED_BY_BASH.test(name) && (this.#history.get(name) ?? []).every((value) => value && test(value))
    );
  }
}
