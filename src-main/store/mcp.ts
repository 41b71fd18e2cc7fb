import type { McpToolSummary } from '#preload/mcp.ts';
import type { Database } from './database.ts';

/** What Sluice remembers of MCP servers. `project` is empty for a server in the settings. */
export class McpStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The digest of the entry that the user accepted. */
  accepted(project: string, name: string): string | undefined {
    const sql = 'SELECT digest FROM mcp_accepted WHERE project = ? AND name = ?';
    return this.#db.get<{ digest: string }>(sql, project, name)?.digest;
  }

  accept(project: string, name: string, digest: string): void {
    this.#db.run('INSERT OR REPLACE INTO mcp_accepted VALUES (?, ?, ?)', project, name, digest);
  }

  lastTools(project: string, name: string): McpToolSummary[] {
    const sql = 'SELECT tools FROM mcp_tools WHERE project = ? AND name = ?';
    return JSON.parse(this.#db.get<{ tools: string }>(sql, project, name)?.tools ?? '[]');
  }

  rememberTools(project: string, name: string, tools: readonly McpToolSummary[]): void {
    this.#db.run('INSERT OR REPLACE INTO mcp_tools VALUES (?, ?, ?)', project, name, JSON.stringify(tools));
  }

  forget(project: string, name: string): void {
    this.#db.run('DELETE FROM mcp_accepted WHERE project = ? AND name = ?', project, name);
    this.#db.run('DELETE FROM mcp_tools WHERE project = ? AND name = ?', project, name);
  }
}
