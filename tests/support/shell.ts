import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { ALL_FULL, startCore } from './core.ts';

export { isRunning } from './processes.ts';

/** A core whose commands run without asking, as on the Sandboxed preset. */
export function startShell({ tools = {}, ...options }: Parameters<typeof startCore>[0] = {}) {
  const s = startCore({ attended: false, ...options, tools: { permissions: ALL_FULL, ...tools } });
  const run = (command: string, args: object = {}, turn = {}) =>
    s.call('execute_command', { command, ...args }, turn);
  return {
    ...s,
    run,
    /** What the command printed, without Sluice's notice. */
    printed: async (command: string, args?: object) =>
      (await run(command, args)).output.replace(/\n*\[[^\n]*\]$/, ''),
    undoLast: () =>
      s.undo.apply(s.workspace, {
        selection: { turnId: s.store.changes.latestTurn(s.workspace, 'undo') },
        direction: 'undo',
        onConflict: 'stop',
      }),
  };
}

/** A server on this machine, outside any sandbox, that notes what it is asked. */
export async function startHostServer(
  answer = (_path: string, _origin: string): string | Buffer => 'hello from outside',
) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.end(answer(request.url, `http://${request.headers.host}`));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { requests, port: (server.address() as AddressInfo).port };
}
