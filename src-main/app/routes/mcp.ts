import { shell } from 'electron';
import * as z from 'zod';
import type { Connection } from '#main/mcp/connection.ts';
import { githubEntry } from '#main/mcp/github.ts';
import { findImports, savePasted, saveServers } from '#main/mcp/saving.ts';
import type { AppEvent } from '#preload/bridge.ts';
import { plainRoute, route, type Routes } from '../route.ts';
import type { Scope } from './scope.ts';

/** Late enough not to slow the first paint. A turn that begins sooner starts them itself. */
const START_AFTER_MS = 600;

const text = z.string();

const preset = z.strictObject({
  runs: z.enum(['hosted', 'docker']),
  toolsets: z.array(z.string().regex(/^\w+$/, 'A toolset’s name is one word, such as pull_requests.')),
  readOnly: z.boolean(),
  token: text.optional(),
  clientId: text.optional(),
  clientSecret: text.optional(),
});

async function signIn(connection: Connection): Promise<void> {
  try {
    // With a code to read first, the user opens the page from the window.
    await connection.account.signIn(({ url, code }) => (code ? undefined : shell.openExternal(url)));
  } catch (error) {
    if (error instanceof DOMException && error.name === 'AbortError') return;
    throw error;
  }
  await connection.restart();
}

/** Keeps the open workspace's servers running, and the window told of them. */
export function followServers(
  { core: { mcp, chats }, window, workspace }: Scope,
  send: (event: AppEvent) => void,
): void {
  const announce = (): void => send({ type: 'mcp', mcp: mcp.view(workspace.path) });
  const follow = (): void => {
    clearTimeout(timer);
    stopWaiting();
    mcp.follow(workspace.path);
    mcp.release((path) => path === workspace.path || chats.list(path).some(({ running }) => running));
    announce();
  };
  const timer = setTimeout(follow, START_AFTER_MS);
  const stopWaiting = chats.events.on(follow);
  workspace.changed.on(follow);
  mcp.changed.on(announce);
  // `sluice mcp accept` may have run meanwhile.
  window.on('focus', announce).on('closed', () => clearTimeout(timer));
}

export function mcpRoutes({ core: { mcp, gate, store }, workspace }: Scope): Routes<'mcp'> {
  const { settings } = store;
  const controls = {
    connect: (name: string) => mcp.startable(workspace.path, name).start(),
    refresh: (name: string) => mcp.startable(workspace.path, name).refresh(),
    disconnect: (name: string) => mcp.find(workspace.path, name).stop(),
    'sign-in': (name: string) => signIn(mcp.startable(workspace.path, name)),
    'cancel-sign-in': (name: string) => mcp.find(workspace.path, name).account.cancelSignIn(),
    'sign-out': async (name: string) => {
      const connection = mcp.find(workspace.path, name);
      await connection.stop();
      await connection.account.signOut();
    },
  };
  return {
    'mcp.list': plainRoute(() => mcp.view(workspace.path)),
    'mcp.log': route({ name: text }, ({ name }) => mcp.find(workspace.path, name).log.lines),
    'mcp.save': route({ name: text, entry: z.custom<object>(), replace: z.boolean() }, (server) =>
      saveServers(settings, [server], server),
    ),
    'mcp.paste': route({ text, name: text.optional() }, (pasted) =>
      savePasted(settings, pasted.text, pasted.name),
    ),
    'mcp.addGithub': route({ name: text, preset }, (server) =>
      saveServers(settings, [{ name: server.name, entry: githubEntry(server.preset) }]),
    ),
    'mcp.remove': route({ name: text }, ({ name }) => mcp.remove(workspace.path, name)),
    'mcp.accept': route({ name: text, digest: text }, ({ name, digest }) =>
      mcp.accept(workspace.path, name, digest),
    ),
    'mcp.control': route(
      {
        name: text,
        action: z.enum(['connect', 'refresh', 'disconnect', 'sign-in', 'cancel-sign-in', 'sign-out']),
      },
      ({ name, action }) => controls[action](name),
    ),
    'mcp.findImports': plainRoute(() => {
      const { servers, problems } = findImports(settings);
      // Other programs keep secrets in their entries.
      return { servers: servers.map((server) => ({ ...server, entry: undefined })), problems };
    }),
    'mcp.import': route({ servers: z.array(z.strictObject({ path: text, name: text })) }, ({ servers }) => {
      const chosen = findImports(settings).servers.flatMap(({ path, name, entry }) =>
        entry && servers.some((server) => server.path === path && server.name === name)
          ? [{ name, entry }]
          : [],
      );
      return saveServers(settings, chosen);
    }),
    'mcp.acceptTool': route({ tool: text, digest: text }, ({ tool, digest }) =>
      gate.permissions.acceptChange(gate.registry.find(tool, workspace.path), digest),
    ),
  };
}
