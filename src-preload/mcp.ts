export type McpStatus =
  | 'connecting'
  | 'connected'
  | 'failed'
  /** The server wants a token, or a wider one. */
  | 'sign-in'
  /** Not started yet, or until the user connects it again. */
  | 'disconnected'
  | 'disabled'
  /** A project's server, whose entry the user has yet to accept as it stands. */
  | 'unaccepted';

export interface McpToolSummary {
  /** As the server calls it. */
  name: string;
  description: string;
  hint?: string;
}

type Scalar = string | number | boolean;

/** An entry of `tools.mcp_servers`, with `${secret:…}` where a secret is. */
export interface McpEntryView {
  command?: string;
  args?: Scalar[];
  env?: Record<string, Scalar>;
  env_file?: string;
  cwd?: string;
  url?: string;
  headers?: Record<string, Scalar>;
  type?: 'stdio' | 'http' | 'streamable-http' | 'sse';
  timeout?: number;
  enabled?: boolean;
  allowed_tools?: string[];
  preset?: 'github';
  oauth?: {
    client_id?: string;
    client_secret?: string;
    auth_url?: string;
    token_url?: string;
    device_url?: string;
    scopes?: string[] | string;
    redirect_port?: number;
  };
}

/** What the user has to do to finish signing in. */
export interface SignInStep {
  url: string;
  /** To be typed on that page. */
  code?: string;
}

export interface McpServerView {
  name: string;
  origin: 'settings' | 'project';
  entry: McpEntryView;
  /** The command line or the address. */
  target: string;
  remote: boolean;
  /** The entry's other keys that bear on what runs, a line each. */
  details: string[];
  /** Identifies the entry as shown, for accepting it. */
  digest: string;
  /** An earlier form of the entry was accepted. */
  changed: boolean;
  status: McpStatus;
  /** Why it is not connected. */
  problem?: string;
  /** The last known ones, unless it is connected. */
  tools: McpToolSummary[];
  canSignIn: boolean;
  signedIn: boolean;
  /** Set while a sign-in waits for the browser. */
  signingIn?: SignInStep;
}

export interface McpView {
  servers: McpServerView[];
  /** What is wrong in the workspace's .mcp.json, and which of its servers the settings override. */
  problems: string[];
}

export interface GithubPreset {
  runs: 'hosted' | 'docker';
  toolsets: string[];
  readOnly: boolean;
  token?: string;
  clientId?: string;
  /** With it, signing in is by the browser alone; without, by a device code. */
  clientSecret?: string;
}

/** A server in another program's configuration. */
export interface McpImport {
  source: string;
  path: string;
  name: string;
  target: string;
  /** Why it cannot be imported. */
  problem?: string;
}

/** Servers are named as the open workspace sees them. */
export interface McpRequests {
  'mcp.list': () => McpView;
  'mcp.log': (request: { name: string }) => string[];
  /** `replace` edits the server of that name. */
  'mcp.save': (request: { name: string; entry: McpEntryView; replace: boolean }) => void;
  /** JSON as a server's README gives it. `name` is for an entry that comes without one. Returns the names added. */
  'mcp.paste': (request: { text: string; name?: string }) => string[];
  'mcp.addGithub': (request: { name: string; preset: GithubPreset }) => void;
  /** For a project's server, withdraws the acceptance. */
  'mcp.remove': (request: { name: string }) => void;
  'mcp.accept': (request: { name: string; digest: string }) => void;
  'mcp.control': (request: {
    name: string;
    action: 'connect' | 'disconnect' | 'refresh' | 'sign-in' | 'cancel-sign-in' | 'sign-out';
  }) => void;
  'mcp.findImports': () => { servers: McpImport[]; problems: string[] };
  'mcp.import': (request: { servers: { path: string; name: string }[] }) => void;
  /** Lets a tool's grants hold for the definition that was shown. */
  'mcp.acceptTool': (request: { tool: string; digest: string }) => void;
}

export interface McpEvent {
  type: 'mcp';
  mcp: McpView;
}
