// The grammar of the command line. Each command's code loads only when it is called.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import type { Mode } from '#preload/policy.ts';

export interface CommonOptions {
  json?: boolean;
  workspace?: string;
}

/** Gives a command its arguments and then all of its options, and takes the exit status that it returns. */
function action<Name extends string>(
  load: () => Promise<Record<NoInfer<Name>, (...args: never[]) => Promise<number>>>,
  name: Name,
): (this: Command) => Promise<void> {
  return async function (this: Command) {
    const args = [...this.processedArgs, this.optsWithGlobals()] as never[];
    process.exitCode = await (await load())[name](...args);
  };
}

function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 up.');
  return Number(text);
}

const modeOption = (): Option =>
  new Option('--mode <mode>', 'the ceiling on what tools may do').choices([
    'general',
    'build',
    'plan',
  ] satisfies Mode[]);

const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function addMcpCommands(mcp: Command): void {
  const load = (): Promise<typeof import('./commands/mcp.ts')> => import('./commands/mcp.ts');
  mcp.command('list').description('list the servers, starting none').action(action(load, 'list'));
  mcp
    .command('add <name> [words...]')
    .description('add a server to the settings')
    .option('--command <program>', 'the program to start')
    .option('--args <args...>', 'its arguments')
    .option('--env <NAME=value>', 'a variable for it; may be repeated', repeatable)
    .option('--url <url>', 'the address of a remote server')
    .option('--header <header>', '"Name: value"; may be repeated', repeatable)
    .addOption(new Option('--type <type>', 'the transport (default: detected)').choices(['http', 'sse']))
    .option('--client-id <id>', 'an OAuth client that is registered already')
    .option('--timeout <seconds>', 'for connecting and for each call', positiveInteger)
    .option('--allow <tool>', 'offer only this tool or pattern; may be repeated', repeatable)
    .addOption(
      new Option('--github [where]', 'GitHub’s server')
        .choices(['hosted', 'docker'])
        .conflicts(['command', 'url']),
    )
    .option('--toolsets <names>', 'for GitHub, with commas between')
    .option('--read-only', 'for GitHub')
    .option('--token <token>', 'for GitHub; - reads it from standard input')
    .option('--replace', 'in place of a server of that name')
    .allowUnknownOption()
    .action(action(() => import('./commands/mcp-add.ts'), 'add'));
  mcp
    .command('remove <name>')
    .description('remove a server, with its secrets')
    .action(action(load, 'remove'));
  mcp
    .command('test <name>')
    .description('connect, and list the tools')
    .option('--verbose', 'with their descriptions and the server’s log')
    .action(action(load, 'test'));
  mcp
    .command('import [files...]')
    .description('copy servers from these files, or from Claude Desktop, Cursor and VS Code')
    .option('--dry-run', 'only list them')
    .action(action(() => import('./commands/mcp-add.ts'), 'importServers'));
  mcp
    .command('serve')
    .description('offer Sluice’s own tools, through the gate, to an MCP client on standard input and output')
    .addOption(modeOption())
    .action(action(() => import('./commands/mcp-serve.ts'), 'serve'));
  mcp.command('login <name>').description('sign in with your browser').action(action(load, 'login'));
  mcp.command('logout <name>').description('forget the sign-in').action(action(load, 'logout'));
  mcp
    .command('accept <name>')
    .description('review and accept a server of .mcp.json, or tools that have changed')
    .option('--yes', 'without asking')
    .action(action(load, 'accept'));
}

/** `root` is the folder that holds Sluice's package.json. */
export function createProgram(root: string): Command {
  const { version, description } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const program = new Command('sluice')
    .description(description)
    .version(version)
    .usage('[dir] | <command> [options]')
    .option('--workspace <dir>', 'the project (default: the current folder)')
    .option('--json', 'print JSON alone on standard output')
    .helpCommand(true)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride();

  program
    .argument('[dir]', 'open the window on this project, or else on the last one')
    .allowExcessArguments()
    .action(async () => {
      const { openWindow } = await import('./commands/open.ts');
      const commands = program.commands.map((command) => command.name());
      process.exitCode = await openWindow(program.args, { ...program.opts(), root, commands });
    });

  program
    .command('run')
    .description('take one turn of a chat')
    .argument('<prompt>', 'your message, or - to read it from standard input')
    .addOption(modeOption())
    .option('--chat <id>', 'go on with this chat')
    .action(action(() => import('./commands/run.ts'), 'run'));

  const tools = program.command('tools').description('list tools, or call one through the gate');
  tools
    .command('list')
    .description('list every tool with its level')
    .action(action(() => import('./commands/tools.ts'), 'list'));
  tools
    .command('call <name>')
    .description('call a tool as a model would')
    .option('--args <json>', 'its arguments, or - to read them from standard input', '{}')
    .option('--yes', 'allow once, if the gate asks')
    .addOption(modeOption())
    .action(action(() => import('./commands/tools.ts'), 'call'));

  program
    .command('policy')
    .description('ask what the gate would do')
    .command('explain <name>')
    .description('decide a call without running it')
    .option('--args <json>', 'its arguments, or - to answer each line of standard input', '{}')
    .addOption(modeOption())
    .action(action(() => import('./commands/policy.ts'), 'explain'));

  const config = program.command('config').description('read and change settings');
  for (const [name, operands, summary] of [
    ['get', '<key>', 'print the value in force'],
    ['set', '<key> <value>', 'save a value; - reads it from standard input'],
    ['unset', '<key>', 'go back to the default'],
    ['list', '', 'print every value in force'],
    ['path', '', 'print where settings.json is'],
  ] as const) {
    config
      .command(`${name} ${operands}`)
      .description(summary)
      .action(action(() => import('./commands/config.ts'), name));
  }

  program
    .command('trust [dir]')
    .description('let tools reach a folder outside the workspace')
    .option('--remove', 'stop trusting it')
    .addOption(new Option('--list', 'list the trusted folders').conflicts('remove'))
    .action(action(() => import('./commands/trust.ts'), 'trust'));

  const plugins = program.command('plugins').description('list, enable and disable plugins');
  for (const [name, operands, summary] of [
    ['list', '', 'list the plugins in Sluice’s home, running none of them'],
    ['enable', '<name>', 'offer a plugin’s tool, and let its code run'],
    ['disable', '<name>', 'withdraw its tool, and end its process'],
  ] as const) {
    plugins
      .command(`${name} ${operands}`)
      .description(summary)
      .action(action(() => import('./commands/plugins.ts'), name));
  }

  addMcpCommands(program.command('mcp').description('manage MCP servers'));

  program
    .command('log')
    .description('list tool calls and what decided them, newest first')
    .option('--all', 'of every workspace')
    .option('--chat <id>', 'of one chat')
    .option('--tool <name>', 'of one tool')
    .option('--search <words>', 'that hold these words')
    .option('--limit <n>', 'how many', positiveInteger, 50)
    .action(action(() => import('./commands/log.ts'), 'log'));

  program
    .command('undo')
    .description('take back what the last turn changed in this workspace')
    .option('--redo', 'bring back what was last undone')
    .option('--file <path>', 'only this file')
    .option('--call <id>', 'this call, in place of the last turn')
    .option('--keep', 'at a conflict, leave those files and do the rest')
    .addOption(new Option('--overwrite', 'at a conflict, replace those files').conflicts('keep'))
    .action(action(() => import('./commands/undo.ts'), 'undo'));

  program
    .command('doctor')
    .description('tell what works on this machine, and how to mend the rest')
    .action(action(() => import('./commands/doctor.ts'), 'doctor'));

  // Subcommands inherit the leniency that only the window's own words need.
  for (const command of program.commands.flatMap((parent) => [parent, ...parent.commands])) {
    command.allowExcessArguments(false);
  }
  return program;
}
