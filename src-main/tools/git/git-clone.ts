import { readdir, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { messageOf } from '#main/common/errors.ts';
import { reads, writes, type PathEffect } from '#main/gate/effects.ts';
import { contacts } from '#main/gate/hosts.ts';
import { defineTool } from '#main/gate/tool.ts';
import { changeWithGit, GitError, readGit, type GitChangeOptions } from '#main/shell/git.ts';
import { locate, peek, type Location } from '#main/workspace/locate.ts';
import { expectType, makeFolder } from '#main/workspace/open.ts';
import { shownBelow } from '#main/workspace/paths.ts';
import { upwardsFrom } from '#main/workspace/repository.ts';
import { parseSource, type Remote } from './clone-source.ts';
import { pathSchema } from './repository.ts';

/** Where git will connect, as the web address that the gate decides on. */
function addressOf({ host, url }: Remote): URL {
  if (url.startsWith('http') && url.includes('://')) return new URL(url);
  return new URL(`https://${host}:${URL.parse(url)?.port || (url.startsWith('git://') ? 9418 : 22)}`);
}

function inside(folder: Location, name: string): Location {
  const [path, named] = [join(folder.path, name), join(folder.named, name)];
  return { path, named, shown: shownBelow(folder.shown, name), type: 'file', hardLinked: false, size: 0 };
}

/** A local clone is a copy: it reads the history, wherever that lies, and each file that it checks out. */
async function readsOf(workspace: string, source: Location, signal: AbortSignal): Promise<PathEffect[]> {
  await expectType(source, 'folder');
  const gitDir = `--git-dir=${peek(join(source.path, '.git')) ? '.git' : '.'}`;
  const ask = (args: string[], separator?: '\0'): Promise<string[]> =>
    readGit({ folder: source.path, workspace }, [gitDir, ...args], { signal, separator }).catch(
      (error: unknown) => {
        if (error instanceof GitError) return [];
        throw error;
      },
    );
  const objects = (await ask(['rev-parse', '--path-format=absolute', '--git-path', 'objects'])).join('\n');
  if (!objects) throw new Error(`${source.shown} is not a git repository.`);
  if (peek(join(objects, 'info', 'alternates')))
    throw new Error(`${source.shown} borrows its history from another repository. Clone that one.`);
  const names = await ask(['ls-tree', '-r', '-z', '--name-only', 'HEAD'], '\0');
  return [locate(workspace, objects), ...names.map((name) => inside(source, name))].map(reads);
}

function optionsFor(remote: Remote | undefined): Omit<GitChangeOptions, 'signal'> {
  return {
    // Git LFS would contact whichever host the repository names.
    env: { GIT_ALLOW_PROTOCOL: remote ? 'https:http:ssh:git' : 'file', GIT_LFS_SKIP_SMUDGE: '1' },
    config: {
      'http.followRedirects': 'false',
      'transfer.bundleURI': 'false',
      // This way the credentials are used, and saved neither in the clone nor by a credential helper.
      ...(remote?.withCredentials && { [`url.${remote.withCredentials}.insteadOf`]: remote.url }),
      ...(remote?.withCredentials && new URL(remote.withCredentials).password && { 'credential.helper': '' }),
    },
  };
}

function explain({ message }: GitError): Error {
  const redirected = /error: 30\d/.test(message);
  const advice = redirected
    ? '\nRedirects are not followed. Give the final URL, which often ends in .git.'
    : '';
  return new Error(message.replace(/(?<=https?:\/\/)[^/\s]*@/g, '') + advice);
}

export const gitClone = defineTool({
  name: 'git_clone',
  category: 'Git',
  description: 'Clone a repository into dir (repo), which must be new or empty.',
  level: 'off',
  preset: 'write',
  schema: z.object({ url: z.string().trim().min(1).max(4000), dir: pathSchema.optional() }),

  plan({ url, dir = 'repo' }, context) {
    const parsed = parseSource(url);
    const source = 'path' in parsed ? context.locate(parsed.path) : parsed;
    // Nobody knows how much will arrive, so no checkpoint can be promised.
    const target = { ...context.locate(dir), size: Infinity };
    const [from, effect] =
      'path' in source
        ? [source.shown, reads(source)]
        : [source.url, contacts(addressOf(source), context, source.withCredentials ?? source.url)];
    const action = { verb: 'Clone', past: 'Cloned', subject: `${from} → ${target.shown}` };
    return { action, effects: [effect, writes(target)], workspace: context.workspace, source, target, from };
  },

  async prepare({ workspace, source, target, from }, { signal }) {
    const isFree =
      target.type === 'missing' || (target.type === 'folder' && (await readdir(target.path)).length === 0);
    if (!isFree) throw new Error(`${target.shown} already exists and is not empty. Choose another dir.`);
    // There, files that nobody has seen could be settings that run code, such as .vscode/tasks.json.
    const mayConfigure = /(^|[\\/])\./.test(target.shown);
    const visits = [
      ...(mayConfigure ? [writes({ ...inside(target, '.git'), type: 'missing' })] : []),
      ...('path' in source ? await readsOf(workspace, source, signal) : []),
    ];
    const lines = [
      `Clone ${from} into ${target.shown}, with its history and without submodules.`,
      'withCredentials' in source &&
        source.withCredentials &&
        'Sends the credentials in the URL, and does not save them.',
    ];
    return { visits, preview: { kind: 'text', text: lines.filter(Boolean).join('\n') } } as const;
  },

  async run({ source, target, from, workspace }, context) {
    // With an alias of ssh's, only git can resolve the name.
    if ('url' in source) await context.reach(addressOf(source), { resolvesItself: true });
    const [remote, origin] = 'path' in source ? [undefined, source.path] : [source, source.url];
    const made = [...upwardsFrom(target.path)].filter((folder) => !peek(folder));
    await makeFolder(target.path);
    // Without --no-local git would share files with a local source, through hard links.
    const args = ['clone', '--quiet', '--no-local', '--no-recurse-submodules', '--', origin, '.'];
    try {
      await changeWithGit({ folder: target.path, workspace }, args, context, optionsFor(remote));
    } catch (error) {
      // Git clears up after itself, unless only the checkout failed. Files that were there first are not ours.
      const isOurs = peek(join(target.path, '.git')) && !messageOf(error).startsWith('destination path');
      const left = isOurs ? await readdir(target.path) : [];
      for (const name of left) await rm(join(target.path, name), { recursive: true, force: true });
      for (const folder of made) await rmdir(folder).catch(() => {});
      throw error instanceof GitError ? explain(error) : error;
    }
    return { output: `Cloned ${from} into ${target.shown}.` };
  },
});
