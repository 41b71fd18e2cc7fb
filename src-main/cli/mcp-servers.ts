// Which MCP servers a command starts: only those whose tools it may need.
import type { Core } from '#main/core.ts';
import { catchSignals, interrupted } from './exit.ts';
import { note, oneLine } from './output.ts';

/** Tools that reach other tools. */
const NEEDS_ALL = ['search_tools', 'run_javascript', 'run_python', 'spawn_agent'];

/** For a call to `tool`, or with none for anything. Returns a wait that tells of those that did not connect. */
export function startServers({ mcp, gate }: Core, workspace: string, tool?: string): () => Promise<void> {
  const needsAll = tool === undefined || NEEDS_ALL.includes(tool);
  if (!needsAll && !tool.startsWith('mcp__')) return async () => {};
  const wants = (name: string): boolean => needsAll || tool.startsWith(`mcp__${name}__`);
  // Servers run in sessions of their own, out of reach of the terminal's Ctrl-C.
  catchSignals();
  mcp.start(workspace, wants);
  return async () => {
    await gate.registry.settled(interrupted).catch(() => {});
    const { servers, problems } = mcp.view(workspace);
    for (const problem of problems) note(oneLine(problem), 'yellow');
    for (const { name, status, problem } of servers.filter((server) => wants(server.name))) {
      if (problem) note(oneLine(`${name}: ${problem}`), 'yellow');
      if (status === 'unaccepted')
        note(`${name}, from .mcp.json, has not been accepted. Run \`sluice mcp accept ${name}\`.`, 'yellow');
      if (status === 'disabled' && !needsAll) note(`${name} is disabled.`, 'yellow');
    }
  };
}
