// The environment of a sandboxed program.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { PrivateFolders } from './private-folders.ts';

/** They lead to sockets, screens and proxies that cannot be reached from inside. */
const OUTSIDE_ONLY =
  /^(SSH_AUTH_SOCK|GPG_AGENT_INFO|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR|DOCKER_HOST|(npm_config_)?\w*proxy)$/i;

/** Each of these calls home unbidden, which would make `npm test` ask for a host. */
const QUIET = {
  npm_config_update_notifier: 'false',
  NO_UPDATE_NOTIFIER: '1',
  PIP_DISABLE_PIP_VERSION_CHECK: '1',
  CHECKPOINT_DISABLE: '1',
  DO_NOT_TRACK: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
};

/** `tmp` and `cache` are where the private folders appear to the program. */
export function environmentInside(
  env: NodeJS.ProcessEnv,
  { tmp, cache }: Pick<PrivateFolders, 'tmp' | 'cache'>,
): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => !OUTSIDE_ONLY.test(name));
  return { ...QUIET, ...Object.fromEntries(kept), ...cacheVariables(cache, env), TMPDIR: tmp };
}

/** Package managers write to the home folder, where a poisoned cache would reach the user's own builds. */
function cacheVariables(cache: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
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
export function proxyVariables(port: number, exempt: string): NodeJS.ProcessEnv {
  const address = `http://127.0.0.1:${port}`;
  const values = {
    HTTP_PROXY: address,
    HTTPS_PROXY: address,
    ALL_PROXY: address,
    NO_PROXY: exempt,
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
