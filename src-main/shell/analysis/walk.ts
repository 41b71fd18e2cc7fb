// Goes through a script in order and lists every command that it would start.
import { DECLARING, variableArgs, variableName } from './builtins.ts';
import { expand, readAssignment, toArg, type Scope } from './expand.ts';
import { interpreterLaunch, isInterpreter } from './interpreters.ts';
import {
  likely,
  literal,
  programName,
  type Arg,
  type Input,
  type Invocation,
  type Launch,
} from './invocation.ts';
import type { ScriptParser } from './parse.ts';
import { HOME, resolvePath } from './places.ts';
import type { Command, Group, Redirect, Statement, Values, Word } from './syntax.ts';
import { changesEnvironment, Variables } from './variables.ts';
import { finderLaunch, laterLaunch, wrapperLaunch } from './wrappers.ts';

const MAX_COMMANDS = 500;
const MAX_LAUNCH_DEPTH = 16;

function launchOf(invocation: Invocation): Launch | undefined {
  const { name } = invocation;
  if (name === 'find' || name === 'fd' || name === 'fdfind') return finderLaunch(invocation);
  if (name === 'trap' || name === 'alias') return laterLaunch(invocation);
  return wrapperLaunch(invocation) ?? interpreterLaunch(invocation);
}

/** What `echo` or a here-document sends down a pipe. It is only likely: `echo` has escapes of its own. */
function pipedText({ sources }: Input): Arg | undefined {
  const last = sources.at(-1);
  if (last?.name !== 'echo' && last?.name !== 'printf')
    return last?.name === 'cat' ? last.input.document : undefined;
  const words = last.args
    .slice(1)
    .map(likely)
    .filter((word) => !/^(-[neE]+|%s(\\n)?)$/.test(word));
  return { ...literal(words.join(' ').replaceAll('\\n', '\n')), dynamic: true };
}

export class Walk implements Scope {
  readonly found: Invocation[] = [];
  readonly variables = new Variables();
  cwd: string | undefined;
  readonly #parser: ScriptParser;
  /** The functions being defined, and whether the statement in hand runs beside others. */
  #functions: string[] = [];
  #concurrent = false;
  #depth = 0;

  constructor(parser: ScriptParser, cwd: string | undefined) {
    this.#parser = parser;
    this.cwd = cwd;
  }

  script(source: string, input: Input = { sources: [] }): void {
    this.#statements(this.#parser.parse(source), input);
  }

  #statements(statements: Statement[], input: Input): void {
    let pipeStart = this.found.length;
    const wasConcurrent = this.#concurrent;
    for (const [index, statement] of statements.entries()) {
      if (this.found.length >= MAX_COMMANDS) {
        if (this.found.at(-1)?.text !== '…')
          this.#note('…', input, { opaque: `it has over ${MAX_COMMANDS} commands` });
        break;
      }
      const { cwd } = this;
      if (!statement.piped) pipeStart = this.found.length;
      const isApart = Boolean(statement.piped || statement.background || statements[index + 1]?.piped);
      this.#concurrent = wasConcurrent || isApart;
      this.#statement(
        statement,
        statement.piped ? { sources: [...input.sources, ...this.found.slice(pipeStart)] } : input,
      );
      if (isApart || (statement.kind === 'group' && statement.subshell)) this.cwd = cwd;
    }
    this.#concurrent = wasConcurrent;
  }

  #statement(statement: Statement, input: Input): void {
    if (statement.kind === 'command') this.#command(statement, input);
    else if (statement.kind === 'group') this.#group(statement, input);
    else if (statement.kind === 'values') this.#values(statement, input);
    else if (statement.kind === 'unreadable') this.#note(statement.text, input, { opaque: statement.reason });
    else this.#note(statement.text, input, { expression: statement.expression });
  }

  #blank(text: string, input: Input): Invocation {
    return { text, name: '', assignments: [], args: [], redirects: [], cwd: this.cwd, input };
  }

  #note(text: string, input: Input, details: Partial<Invocation>): void {
    this.found.push({ ...this.#blank(text, input), ...details });
  }

  /** Lists what the word runs, and returns those commands. `writer` is the command that feeds a `>(…)`. */
  #substitute({ inner }: Word, input: Input, writer?: Invocation): Invocation[] {
    const start = this.found.length;
    for (const statement of inner)
      this.#statements(
        [statement],
        statement.piped && writer ? { sources: [...input.sources, writer] } : input,
      );
    return this.found.slice(start);
  }

  #single(word: Word, invocation: Invocation): Arg {
    return toArg(word.pieces, this.#substitute(word, invocation.input, invocation), this);
  }

  #redirect(invocation: Invocation, redirects: Redirect[]): void {
    for (const { descriptor, operator, target: word } of redirects) {
      const target = this.#single(word, invocation);
      invocation.redirects.push({ descriptor, operator, target });
      if (!operator.startsWith('<')) continue;
      const from = operator.startsWith('<<') ? { document: target } : { file: target };
      // Through another descriptor the text may or may not be what is read.
      const isSure = /^0?$/.test(descriptor) && operator !== '<&';
      invocation.input = isSure
        ? { sources: target.sources, ...from }
        : { sources: [...invocation.input.sources, ...target.sources] };
    }
  }

  #group({ body, redirects, functionName }: Group, input: Input): void {
    const text = redirects.map(
      ({ descriptor, operator, target }) => `${descriptor}${operator} ${target.source}`,
    );
    const redirection = this.#blank(text.join(' '), input);
    this.#redirect(redirection, redirects);
    const [functions, concurrent] = [this.#functions, this.#concurrent];
    if (functionName !== undefined)
      [this.#functions, this.#concurrent] = [[...functions, functionName], false];
    // A function reads the input of whichever command calls it.
    this.#statements(body, functionName === undefined ? redirection.input : { sources: [] });
    [this.#functions, this.#concurrent] = [functions, concurrent];
    if (redirects.length > 0) this.found.push(redirection);
  }

  #values({ words, variable }: Values, input: Input): void {
    const values = words.flatMap((word) => expand(word, this.#substitute(word, input), this));
    if (variable === undefined) return;
    for (const value of values.length > 0 ? values : [undefined]) this.variables.assign(variable, value);
    if (!changesEnvironment(variable)) return;
    const text = `${variable}=${values.map((value) => value.text).join(' ')}`;
    this.#note(text, input, { assignments: [literal(text)] });
  }

  #command({ text, assignments, words, redirects }: Command, input: Input): void {
    const invocation = this.#blank(text, input);
    invocation.args = words.flatMap((word) => expand(word, this.#substitute(word, input, invocation), this));
    for (const word of assignments) {
      const assignment = this.#single(word, invocation);
      invocation.assignments.push(assignment);
      this.#assign(assignment);
    }
    this.#redirect(invocation, redirects);
    invocation.multiplies = this.#concurrent && this.#functions.includes(invocation.args[0]?.text ?? '');
    this.#start(invocation);
  }

  #assign(arg: Arg): void {
    const assignment = readAssignment(arg, this);
    if (assignment) this.variables.assign(assignment.name, assignment.value);
  }

  #start(invocation: Invocation): void {
    const [program] = invocation.args;
    invocation.name = program ? programName(likely(program)) : '';
    this.found.push(invocation);
    for (const arg of variableArgs(invocation)) {
      if (DECLARING.has(invocation.name)) this.#assign(arg);
      else this.variables.assign(variableName(arg), undefined);
    }
    if (/^(cd|pushd|popd)$/.test(invocation.name)) this.cwd = destinationOf(invocation);

    const launch = (invocation.launch = launchOf(invocation));
    if (!launch) return;
    if (++this.#depth > MAX_LAUNCH_DEPTH) invocation.opaque = 'it is nested too deeply';
    else this.#launch(invocation, launch);
    this.#depth--;
  }

  #launch(launcher: Invocation, launch: Launch): void {
    const { name, input, cwd } = launcher;
    if (launch.folder) this.cwd = resolvePath(launch.folder.value, cwd);
    for (const arg of launch.guarded) this.#assign(arg);
    for (const args of launch.commands) {
      const written = args.filter(
        (arg) => name !== 'xargs' || launcher.args.some(({ pieces }) => pieces === arg.pieces),
      );
      const text = written.map((arg) => arg.source ?? arg.text).join(' ');
      this.#start({ ...this.#blank(text, name === 'xargs' ? { sources: [] } : input), args, launcher });
    }
    if (launch.readsCode)
      launch[isInterpreter(name) ? 'code' : 'script'] = input.document ?? pipedText(input);
    if (launch.script) this.script(likely(launch.script), launch.readsCode ? undefined : input);
    if (!/^(eval|command|builtin|time)$/.test(name)) this.cwd = cwd;
  }
}

export function destinationOf({ name, args, cwd }: Invocation): string | undefined {
  const target = args.slice(1).find(({ text }) => !/^-[-LPe@]+$/.test(text));
  if (!target) return name === 'cd' ? HOME : undefined;
  return name === 'popd' || target.glob || /^[-+]\d*$/.test(target.text)
    ? undefined
    : resolvePath(target.value, cwd);
}
