import { hash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** A workspace's own temporary and cache folders, shared by its commands and by nothing else. */
export interface PrivateFolders {
  root: string;
  tmp: string;
  cache: string;
  /** An empty file, and one that cannot be opened, to stand in for hidden ones. */
  blank: string;
  sealed: string;
}

export function privateFolders(home: string, workspace: string): PrivateFolders {
  const root = join(home, 'sandbox', hash('sha256', workspace).slice(0, 16));
  const [tmp, cache, blank, sealed] = ['tmp', 'cache', 'blank', 'sealed'].map((name) => join(root, name)) as [
    string,
    string,
    string,
    string,
  ];
  if (!existsSync(sealed)) {
    for (const folder of [tmp, cache]) mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(blank, '');
    writeFileSync(sealed, '', { mode: 0 });
  }
  return { root, tmp, cache, blank, sealed };
}

/** Package managers write to the home folder, where a poisoned cache would reach the user's own builds. */
export function cacheVariables(cache: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const places = {
    XDG_CACHE_HOME: '',
    npm_config_cache: 'npm',
    pnpm_config_store_dir: 'pnpm',
    YARN_CACHE_FOLDER: 'yarn',
    YARN_GLOBAL_FOLDER: 'yarn-global',
    BUN_INSTALL_CACHE_DIR: 'bun',
    PIP_CACHE_DIR: 'pip',
    UV_CACHE_DIR: 'uv',
    CARGO_HOME: 'cargo',
    GOCACHE: 'go-build',
    GOPATH: 'go',
    GRADLE_USER_HOME: 'gradle',
    NUGET_PACKAGES: 'nuget',
  };
  const browsers = join(env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'ms-playwright');
  return {
    ...Object.fromEntries(Object.entries(places).map(([name, folder]) => [name, join(cache, folder)])),
    MAVEN_OPTS: `${env.MAVEN_OPTS ?? ''} -Dmaven.repo.local=${join(cache, 'maven')}`.trim(),
    // These are installed programs that happen to live in the cache.
    ...(!env.PLAYWRIGHT_BROWSERS_PATH && existsSync(browsers) && { PLAYWRIGHT_BROWSERS_PATH: browsers }),
  };
}

/** Set in every spelling that common tools read. */
export function proxyVariables(port: number): NodeJS.ProcessEnv {
  const address = `http://127.0.0.1:${port}`;
  const values = {
    HTTP_PROXY: address,
    HTTPS_PROXY: address,
    ALL_PROXY: address,
    NO_PROXY: 'localhost,127.0.0.1,::1,0.0.0.0',
  };
  const lowerCase = Object.entries(values).map(([name, value]) => [name.toLowerCase(), value]);
  return {
    ...values,
    ...Object.fromEntries(lowerCase),
    YARN_HTTP_PROXY: address,
    YARN_HTTPS_PROXY: address,
    NODE_USE_ENV_PROXY: '1',
  };
}
