// Adding MCP servers to the settings. Nothing is started.
import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { UsageError } from '#main/common/errors.ts';
import { detailsOf, targetOf } from '#main/mcp/entry.ts';
import { githubEntry } from '#main/mcp/github.ts';
import { findImports, saveServers } from '#main/mcp/saving.ts';
import type { McpEntry } from '#main/store/mcp-settings.ts';
import { EXIT } from '../exit.ts';
import { orStandardInput } from '../input.ts';
import { note, oneLine, print, printJson, printTable } from '../output.ts';
import type { CommonOptions } from '../program.ts';
import { valuesInForce, withSettings } from '../with-settings.ts';

interface AddOptions extends CommonOptions {
  command?: string;
  args?: string[];
  env?: string[];
  url?: string;
  header?: string[];
  type?: 'http' | 'sse';
  timeout?: number;
  allow?: string[];
  clientId?: string;
  github?: 'hosted' | 'docker' | true;
  toolsets?: string;
  readOnly?: boolean;
  token?: string;
  replace?: boolean;
}

const AFTER_ARGS = "Put a server's own arguments after --args.";

/** The text itself is never quoted in an error: it may be a secret. */
function pairs(given: string[] | undefined, form: RegExp, usage: string): Record<string, string> | undefined {
  const toPair = (text: string): [string, string] => {
    const [, name, value = ''] = form.exec(text) ?? [];
    if (!name) throw new UsageError(usage);
    return [name, value];
  };
  return given && Object.fromEntries(given.map(toPair));
}

async function entryFor(rest: string[], options: AddOptions): Promise<McpEntry> {
  const { github, clientId, url, type, timeout, allow } = options;
  const [stray] = rest;
  if (stray !== undefined && (stray.startsWith('-') || url || github))
    throw new UsageError(`unknown option or argument '${stray}'. ${AFTER_ARGS}`);
  const common = { timeout, allowed_tools: allow };
  if (github) {
    const token = options.token && (await orStandardInput(options.token)).trim();
    const toolsets = options.toolsets?.match(/\w+/g) ?? [];
    const runs = github === true ? 'hosted' : github;
    return {
      ...githubEntry({ runs, toolsets, readOnly: Boolean(options.readOnly), token, clientId }),
      ...common,
    };
  }
  if (options.token || options.toolsets || options.readOnly)
    throw new UsageError(`--token, --toolsets and --read-only go with --github. ${AFTER_ARGS}`);
  if (!url && (options.header || type || clientId))
    throw new UsageError(`--header, --type and --client-id go with --url. ${AFTER_ARGS}`);
  if (url && options.env) throw new UsageError('--env goes with --command. With --url, use --header.');
  const words = [...(options.command ? [options.command] : []), ...(options.args ?? []), ...rest];
  const [command, ...args] = words;
  // A server otherwise starts in the home folder, where a relative path would mean something else.
  const isRelative = (word: string): boolean => /[./\\]/.test(word) && !isAbsolute(word) && existsSync(word);
  return {
    command,
    args: args.length > 0 ? args : undefined,
    cwd: words.some(isRelative) ? resolve('.') : undefined,
    env: pairs(options.env, /^([^=\s]+)=(.*)$/s, '--env takes NAME=value.'),
    url,
    type,
    headers: pairs(options.header, /^([\w-]+)\s*[:=]\s*(.*)$/, '--header takes "Name: value".'),
    oauth: clientId ? { client_id: clientId } : undefined,
    ...common,
  };
}

export async function add(name: string, rest: string[], options: AddOptions): Promise<number> {
  const entry = await entryFor(rest, options);
  return withSettings(async (settings) => {
    await saveServers(settings, [{ name, entry }], options);
    // As it was saved, so that a word which went to the wrong place is seen.
    const saved = settings.read().values.tools.mcp_servers[name] ?? {};
    const lines = [targetOf(saved), ...detailsOf(saved)].map((line) => `  ${oneLine(line)}`);
    if (options.json) printJson({ status: 'ok', name });
    else print([`Added ${name}. \`sluice mcp test ${name}\` tries it.`, ...lines].join('\n'));
    return EXIT.done;
  });
}

export function importServers(
  files: string[],
  { json, dryRun }: CommonOptions & { dryRun?: boolean },
): Promise<number> {
  const missing = files.find((file) => !existsSync(file));
  if (missing) throw new UsageError(`There is no file ${missing}.`);
  return withSettings(async (settings) => {
    valuesInForce(settings);
    const sources = files.map((file) => ({ source: file, path: resolve(file) }));
    const { servers, problems } = findImports(settings, files.length > 0 ? sources : undefined);
    const fit = servers.flatMap(({ name, entry, problem }) => (entry && !problem ? [{ name, entry }] : []));
    if (!dryRun && fit.length > 0) await saveServers(settings, fit);

    for (const problem of problems) note(oneLine(problem), 'red');
    const done = dryRun ? 'found' : 'imported';
    if (json) {
      const shown = servers.map(({ name, source, target, problem }) => ({ name, source, target, problem }));
      printJson({ status: problems.length > 0 ? 'error' : 'ok', servers: shown, problems });
    } else if (servers.length + problems.length === 0) {
      note(`No servers were found in ${files.join(', ') || 'Claude Desktop, Cursor or VS Code'}.`);
    } else
      printTable(
        servers.map(({ name, source, target, problem }) => [
          name,
          problem ? 'skipped' : done,
          source,
          problem ?? target,
        ]),
      );
    return problems.length > 0 ? EXIT.failed : EXIT.done;
  });
}
