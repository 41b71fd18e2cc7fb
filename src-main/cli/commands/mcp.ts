// Looking at MCP servers, trying them, signing in to them and trusting them.
import { unlessAborted } from '#main/common/abort.ts';
import { UsageError } from '#main/common/errors.ts';
import { count, firstLine } from '#main/common/words.ts';
import type { Core } from '#main/core.ts';
import type { Connection } from '#main/mcp/connection.ts';
import { fullName } from '#main/mcp/listed-tools.ts';
import type { McpServerView } from '#preload/mcp.ts';
import { catchSignals, EXIT, interrupted } from '../exit.ts';
import { hasTerminal, readKey } from '../keyboard.ts';
import { note, oneLine, print, printJson, printTable } from '../output.ts';
import type { CommonOptions } from '../program.ts';
import { showPreview } from '../rows.ts';
import { withCore } from '../with-core.ts';
import { valuesInForce } from '../with-settings.ts';

/** As `withCore`, for work that starts a server and so must end it, also after Ctrl-C. */
function withServers(
  options: CommonOptions,
  command: (core: Core, workspace: string) => Promise<number>,
): Promise<number> {
  catchSignals();
  return withCore(options, async (core, workspace) => {
    valuesInForce(core.store.settings);
    try {
      return await unlessAborted(command(core, workspace), interrupted);
    } catch (error) {
      if (interrupted.aborted) return interrupted.reason;
      throw error;
    }
  });
}

const stateOf = ({ status }: McpServerView): string => (status === 'disconnected' ? 'enabled' : status);

export function list(options: CommonOptions): Promise<number> {
  return withCore(options, ({ mcp, store }, workspace) => {
    valuesInForce(store.settings);
    const { servers, problems } = mcp.view(workspace);
    for (const problem of problems) note(oneLine(problem), 'yellow');
    const rows = servers.map((server) => {
      const { name, origin, target, details, signedIn, tools } = server;
      return {
        name,
        origin,
        status: stateOf(server),
        target,
        details,
        signedIn,
        tools: tools.map((tool) => tool.name),
      };
    });
    if (options.json) printJson(rows);
    else if (rows.length === 0)
      note('There are no MCP servers. `sluice mcp add` and `sluice mcp import` add them.');
    else printTable(rows.map(({ name, status, origin, target }) => [name, status, origin, target]));
    return EXIT.done;
  });
}

function report(connection: Connection, { json, verbose }: CommonOptions & { verbose?: boolean }): number {
  const { server, status, problem, log } = connection;
  const isUp = status === 'connected';
  const tools = (isUp ? connection.tools : []).map((tool) => ({
    ...tool,
    name: fullName(server.name, tool.name),
  }));
  const output = isUp
    ? `${server.name} is connected, with ${count(tools.length, 'tool')}.`
    : `${server.name}: ${problem}`;
  if (json) {
    printJson({
      status: isUp ? 'ok' : 'error',
      output,
      reason: problem,
      tools,
      ...(verbose && { log: log.lines }),
    });
  } else {
    for (const line of verbose ? log.lines : []) note(line, 'dim');
    if (isUp) print(output);
    else note(output, 'red');
    printTable(
      tools.map(({ name, description }) => [`  ${name}`, verbose ? firstLine(description, 120) : '']),
    );
  }
  return isUp ? EXIT.done : EXIT.failed;
}

export function test(name: string, options: CommonOptions & { verbose?: boolean }): Promise<number> {
  return withServers(options, async ({ mcp }, workspace) => {
    const connection = mcp.startable(workspace, name);
    await connection.start();
    return report(connection, options);
  });
}

export function login(name: string, options: CommonOptions): Promise<number> {
  return withServers(options, async ({ mcp }, workspace) => {
    const connection = mcp.startable(workspace, name);
    // The server's refusal says where to sign in.
    if (connection.server.entry.url) await connection.start();
    await connection.account.signIn(({ url, code }) =>
      note(`To sign in, open this page${code ? ` and enter ${oneLine(code)}` : ''}:\n${oneLine(url)}`),
    );
    await connection.restart();
    return report(connection, options);
  });
}

export function logout(name: string, options: CommonOptions): Promise<number> {
  return withCore(options, async ({ mcp }, workspace) => {
    await mcp.find(workspace, name).account.signOut();
    if (options.json) printJson({ status: 'ok', name });
    else print(`Signed out of ${name}.`);
    return EXIT.done;
  });
}

async function confirms(question: string, yes: boolean | undefined): Promise<boolean> {
  if (yes) return true;
  note(hasTerminal() ? `${question} (y/n)` : 'Nothing was accepted. If this is right, add --yes.', 'bold');
  return hasTerminal() && (await readKey(['y', 'n'], interrupted)) === 'y';
}

/** Connects, to see the tools as they are now. */
async function acceptChangedTools(
  { mcp, gate }: Core,
  workspace: string,
  name: string,
  yes?: boolean,
): Promise<boolean> {
  const connection = mcp.startable(workspace, name);
  await connection.start();
  if (connection.problem) throw new Error(`${name}: ${connection.problem}`);
  const tools = gate.registry
    .allIn(workspace)
    .filter((tool) => tool.category === 'MCP' && tool.group === name);
  const drifts = gate.permissions.pins.review(tools);
  for (const { reason, diff } of drifts.values()) {
    note(oneLine(`${reason}.`));
    if (diff) showPreview({ kind: 'diff', files: [diff] });
  }
  if (drifts.size > 0 && !(await confirms('Let them run as before?', yes))) return false;
  for (const [tool, { digest }] of drifts)
    await gate.permissions.acceptChange(gate.registry.find(tool, workspace), digest);
  return true;
}

/** A project's server that has yet to be accepted; and otherwise the server's tools that have changed. */
export function accept(name: string, options: CommonOptions & { yes?: boolean }): Promise<number> {
  return withServers(options, async (core, workspace) => {
    const server = core.mcp.view(workspace).servers.find((each) => each.name === name);
    if (!server) throw new UsageError(`There is no MCP server called ${name}.`);
    let isAccepted: boolean;
    if (server.status === 'unaccepted') {
      note(`${name}, from .mcp.json${server.changed ? ', has changed since you accepted it' : ''}:`);
      for (const line of [server.target, ...server.details]) note(`  ${oneLine(line)}`);
      note(
        'A command runs with all your rights, outside the sandbox. An address gets the variables that it names.',
        'yellow',
      );
      isAccepted = await confirms('Accept it for this workspace?', options.yes);
      if (isAccepted) core.mcp.accept(workspace, name, server.digest);
    } else isAccepted = await acceptChangedTools(core, workspace, name, options.yes);
    if (options.json) printJson({ status: isAccepted ? 'ok' : 'refused', name });
    else if (isAccepted) print(`${name} is accepted as it is now.`);
    return isAccepted ? EXIT.done : EXIT.refused;
  });
}

export function remove(name: string, options: CommonOptions): Promise<number> {
  return withCore(options, async ({ mcp }, workspace) => {
    const { project } = mcp.find(workspace, name).server;
    await mcp.remove(workspace, name);
    if (options.json) printJson({ status: 'ok', name });
    else print(project ? `${name} is no longer accepted. Its entry stays in .mcp.json.` : `Removed ${name}.`);
    return EXIT.done;
  });
}
