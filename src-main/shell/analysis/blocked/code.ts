// Finds the calls in a snippet of Python, JavaScript, Perl or the like that amount to shell commands.

const MAX_CALLS = 50;

const STRING = String.raw`(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\x60[^\x60]*\x60)`;
const HOME = String.raw`(?:(?:\w+\.|require\(['"][\w:]+['"]\)\.)*(?:homedir\(\)|home\b(?:\(\))?|env\.HOME|environ\[.HOME.\]|getenv\(.HOME.\))|\$ENV\{HOME\}|ENV\[.HOME.\])`;
/** Strings and the home folder, in a list or joined into a path. */
const OPERANDS = String.raw`\s?\(?((?:[\s[\](,+/.]|(?:\w+\.)*(?:expanduser|expand_path|join|Path|str)\(|${HOME}|[rfb]?${STRING}){1,40})`;

const call = (names: string): RegExp => new RegExp(String.raw`\b(?:${names})${OPERANDS}`, 'g');

/** Names such as `run` count only when they stand alone or come from a module that starts processes. */
const RUNS = call(
  String.raw`system|[Pp]open|check_call|check_output|getoutput|shell_exec|passthru|(?:exec|spawn)(?:File|Sync|FileSync|[lv]p?)|` +
    String.raw`(?<=[^.]|^|(?:subprocess|child_process\W{0,2}|\bcp|\bsp|\bos)\.)(?:run|call|exec|execute|spawn)`,
);
const BACKQUOTED = /(?:`|\bqx[({]|%x[({])([^`)}]+)./g;
const DELETES = call('rmtree|remove_tree|rm_rf|rm_r|rmSync|rmdirSync|rm|removeSync');
const OPENS = call(
  'open|openSync|readFile|readFileSync|createReadStream|file_get_contents|read|Path|copy|copyfile',
);
const WRITES = call('writeFile|writeFileSync|createWriteStream|file_put_contents|write');

const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

function stringsIn(operands: string): string[] {
  return Array.from(operands.matchAll(new RegExp(`(${HOME})|${STRING}`, 'g')), ([whole, home]) =>
    home ? '~' : whole.slice(1, -1).replace(/\\(['"\\])/g, '$1'),
  );
}

/** The path that the operands name, as a shell word. */
function pathIn(operands: string): string {
  const [first = '', ...rest] = stringsIn(operands);
  const path =
    first === '~' || operands.includes('join(')
      ? [first, ...rest.filter((text) => !/^(r|rb|utf-?8)$/.test(text))].join('/')
      : first;
  return path.startsWith('~') ? `~/${quote(path.slice(1))}` : quote(path);
}

export function commandsIn(code: string, language: string): string[] {
  const each = (pattern: RegExp, toCommand: (operands: string) => string): string[] =>
    code
      .matchAll(pattern)
      .take(MAX_CALLS)
      .map(([, operands = '']) => toCommand(operands))
      .toArray();
  return [
    ...each(RUNS, (operands) => {
      const words = stringsIn(operands);
      return words.length > 1
        ? words.map((word) => (word === '~' ? word : quote(word))).join(' ')
        : (words[0] ?? '');
    }),
    ...(/^(perl|ruby|php)/.test(language) ? each(BACKQUOTED, (script) => script) : []),
    // A path that goes on with something computed is not the folder itself.
    ...each(DELETES, (operands) =>
      /[+/.]\s*$|join\(.*,\s*$/.test(operands) ? '' : `rm -r ${pathIn(operands)}`,
    ),
    ...each(
      OPENS,
      (operands) => `${/,\s*['"][wa]b?\+?['"]/.test(operands) ? ':>' : 'cat'} ${pathIn(operands)}`,
    ),
    ...each(WRITES, (operands) =>
      stringsIn(operands)[0]?.startsWith('/dev/') ? `:> ${pathIn(operands)}` : '',
    ),
    ...each(
      /\bkill(?:pg)?(?:\(\s*|\s\w+,\s*)(-?\d+|os\.getppid|process\.ppid|getppid)/g,
      (target) => `kill -9 ${/\d/.test(target) ? target : '$PPID'}`,
    ),
  ].filter(Boolean);
}
