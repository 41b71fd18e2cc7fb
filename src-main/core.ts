import { Chats } from './agent/chats.ts';
import { Providers } from './agent/providers.ts';
import { Undo } from './agent/undo.ts';
import type { Approver } from './gate/approver.ts';
import type { Browser } from './gate/browser.ts';
import { Gate } from './gate/gate.ts';
import { McpHub } from './mcp/hub.ts';
import { Plugins } from './plugins/plugins.ts';
import { Shell } from './shell/shell.ts';
import { openHome } from './store/home.ts';
import type { StoreLoader } from './store/json-file.ts';
import { openStore, type Store } from './store/store.ts';
import { builtInTools } from './tools/index.ts';
import { Checkpoints } from './workspace/checkpoints/checkpoints.ts';

export { builtInTools };
export { searchView, testSearch } from './tools/web/search/services.ts';

export interface CoreOptions {
  /** SLUICE_HOME, or ~/.sluice, if absent. */
  home?: string;
  /** Without one, whatever would ask is refused. */
  approver?: Approver;
  loadStore?: StoreLoader;
  browser?: Browser;
}

/** Sluice without a front end. The window, the CLI and the tests each build one. */
export interface Core {
  store: Store;
  gate: Gate;
  chats: Chats;
  checkpoints: Checkpoints;
  undo: Undo;
  shell: Shell;
  plugins: Plugins;
  providers: Providers;
  mcp: McpHub;
  /** Ends the turns under way, leaving each chat ready to go on. */
  close(): Promise<void>;
}

export function createCore({ home, approver, loadStore, browser }: CoreOptions = {}): Core {
  const store = openStore(openHome(home), loadStore);
  const checkpoints = new Checkpoints(store.home, store.changes);
  const shell = new Shell(store.home);
  const gate = new Gate(builtInTools, { store, checkpoints, approver, shell, browser });
  const plugins = new Plugins(store, gate.registry);
  const mcp = new McpHub(store, gate);
  const providers = new Providers(store.settings);
  const chats = new Chats(store, gate, providers);
  return {
    store,
    gate,
    chats,
    checkpoints,
    shell,
    undo: new Undo(store, checkpoints, chats),
    plugins,
    providers,
    mcp,
    async close() {
      await chats.close();
      await plugins.close();
      await mcp.close();
      await gate.close();
      await store.close();
    },
  };
}
