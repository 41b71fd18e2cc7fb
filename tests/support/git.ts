import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import type { Preview } from '#preload/calls.ts';
import { ALL_FULL, startCore } from './core.ts';
import { tempFolder, writeTree, type Tree } from './folders.ts';

const USER = '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n';

/** Keeps this machine's git settings out of the test. Returns the file that stands in for the user's. */
export function isolateGit() {
  const path = join(tempFolder({ gitconfig: USER }), 'gitconfig');
  vi.stubEnv('GIT_CONFIG_GLOBAL', path);
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  return path;
}

/** The user's own git, in a folder. */
export function gitIn(folder: string) {
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: folder, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  const commit = (message: string, files: Tree = {}) => {
    writeTree(folder, files);
    git('add', '--all');
    git('commit', '--allow-empty', '-m', message);
  };
  return { git, commit };
}

export function makeRepository(folder: string, files: Tree) {
  mkdirSync(folder, { recursive: true });
  const user = gitIn(folder);
  user.git('init');
  if (Object.keys(files).length > 0) user.commit('First', files);
  return user;
}

export function writeScript(path: string, body: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${body}\n`);
  chmodSync(path, 0o755);
  return path;
}

/** A harmless program that leaves a mark when it runs, and passes its input on. A sandboxed one needs a `folder` within reach. */
export function markerProgram(body = 'cat', folder = tempFolder()) {
  const mark = join(folder, 'ran');
  return { mark, path: writeScript(`${mark}.sh`, `: > '${mark}'\n${body}`), hasRun: () => existsSync(mark) };
}

interface Options {
  tools?: object;
  /** Every git tool is on Ask, with the test as the user. Otherwise they are on Full, with nobody there. */
  asking?: boolean;
  /** The repository's root is the folder above the workspace, so its paths start with `project/`. */
  above?: boolean;
}

/** A real core on a repository whose first commit holds `files`. With none, there is no commit. */
export function startInRepository(files: Tree, { tools = {}, asking = false, above = false }: Options = {}) {
  const userConfig = isolateGit();
  const permissions = asking ? { git_clone: 'ask' } : ALL_FULL;
  const s = startCore({ tools: { permissions, ...tools }, attended: asking });
  const top = above ? s.root : s.workspace;
  const user = makeRepository(top, above ? { '.gitignore': '/home\n', ...files } : files);
  return {
    ...s,
    ...user,
    userConfig,
    write: (tree: Tree) => writeTree(top, tree),
    text: async (tool: string, args: object = {}) => (await s.call(tool, args)).output,
    /** Makes a call, and waits for its strip. */
    async propose(tool: string, args: object) {
      const outcome = s.call(tool, args);
      const approval = await s.nextApproval();
      const { preview } = approval.prompt;
      return { outcome, approval, preview: preview?.kind === 'text' ? asText(preview) : '' };
    },
  };
}

/** Serves the repositories in a folder on loopback, through git's own backend. `intercept` may answer first. */
export async function serveRepositories(
  folder: string,
  intercept: (request: IncomingMessage, response: ServerResponse) => unknown = () => false,
) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url ?? '');
    if (intercept(request, response)) return;
    const [PATH_INFO, QUERY_STRING = ''] = (request.url ?? '').split('?');
    const cgi = {
      PATH_INFO,
      QUERY_STRING,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
    };
    const env = { ...process.env, ...cgi, GIT_PROJECT_ROOT: folder, GIT_HTTP_EXPORT_ALL: '1' };
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
    request.pipe(backend.stdin.on('error', () => {}));
    void backend.stdout.toArray().then((chunks) => {
      const reply = Buffer.concat(chunks);
      const end = reply.indexOf('\r\n\r\n');
      const headers = Object.fromEntries(
        reply
          .toString('latin1', 0, end)
          .split('\r\n')
          .map((line) => line.split(': ')),
      );
      response.writeHead(Number.parseInt(headers.Status ?? '200'), headers).end(reply.subarray(end + 4));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { address: `127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

function asText({ text, files = [] }: Extract<Preview, { kind: 'text' }>): string {
  const diffs = files.flatMap(({ change, path, remark, hunks }) => [
    `${change} ${path}${remark ? ` (${remark})` : ''}`,
    ...hunks.flatMap(({ lines }) => lines),
  ]);
  return [text, ...diffs].join('\n');
}
