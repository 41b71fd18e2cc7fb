import { join } from 'node:path';
import { messageOf } from '#main/common/errors.ts';
import type { McpEntry } from '#main/store/mcp-settings.ts';
import { readServers } from './config-file.ts';

const NAME = '.mcp.json';
const MAX_SERVERS = 100;

/** A workspace's .mcp.json. While it is broken, as in mid-edit, the servers that it last had stay. */
export class ProjectFile {
  servers = new Map<string, McpEntry>();
  problems: string[] = [];
  readonly #folder: string;
  #watching: Promise<{ close(): Promise<void> }> | undefined;

  constructor(workspace: string) {
    this.#folder = workspace;
    this.read();
  }

  read(): void {
    try {
      const all = readServers(join(this.#folder, NAME));
      const found = all.slice(0, MAX_SERVERS);
      this.servers = new Map(found.flatMap(({ name, entry }) => (entry ? [[name, entry]] : [])));
      this.problems = found.flatMap(({ name, problem }) =>
        problem ? `${NAME}: ${name} is left out. ${problem}` : [],
      );
      if (all.length > MAX_SERVERS)
        this.problems.push(`${NAME}: only the first ${MAX_SERVERS} servers are read.`);
    } catch (error) {
      this.problems = [messageOf(error)];
    }
  }

  watch(onChange: () => void): void {
    const reread = (): void => {
      this.read();
      onChange();
    };
    this.#watching ??= import('chokidar').then(({ watch }) =>
      // The folder is watched, since the file may not exist yet and editors replace it.
      watch(this.#folder, {
        depth: 0,
        ignoreInitial: true,
        ignored: (path) => ![this.#folder, join(this.#folder, NAME)].includes(join(path)),
        awaitWriteFinish: { stabilityThreshold: 30, pollInterval: 10 },
      })
        .on('all', reread)
        .on('ready', reread)
        .on('error', () => {}),
    );
  }

  async close(): Promise<void> {
    await (await this.#watching)?.close();
  }
}
