// A view, as a profile for macOS's sandbox. In a profile, the last rule that matches decides.
// The library's own entry point keeps one policy for a whole process and starts proxies of its own, so only
// its profile writer is used. That is not public, which is why the version is pinned.
import {
  wrapCommandWithSandboxMacOS,
  type MacOSSandboxParams,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';
import { isInside } from '#main/workspace/paths.ts';
import { isInsideAny } from './nesting.ts';
import type { View } from './view.ts';

const DEVICES = ['/dev/null', '/dev/stdout', '/dev/stderr', '/dev/fd', '/dev/dtracehelper'];

/** The profile within the library's command line, where a quote is written as '"'"'. */
const QUOTED_PROFILE = / \/usr\/bin\/sandbox-exec -p '(.*)' \S+ -c true$/s;

export interface Reach {
  view: View;
  temporary: string[];
  privateFolders: string[];
  proxyPort: number;
  /** Ports of this machine that only the proxy may lead to. Without a list, that is all of them. */
  guardedPorts: number[] | undefined;
}

function writeProfile(options: Omit<MacOSSandboxParams, 'command'>): string {
  // The library runs `which` from PATH, where a command may have put a program of that name.
  const { PATH = '' } = process.env;
  process.env.PATH = '/usr/bin:/bin';
  try {
    const line = wrapCommandWithSandboxMacOS({ ...options, command: 'true', binShell: 'sh' });
    const profile = QUOTED_PROFILE.exec(line)?.[1];
    if (!profile) throw new Error('The sandbox library gave no profile.');
    return profile.replaceAll(`'"'"'`, "'");
  } finally {
    process.env.PATH = PATH;
  }
}

export function profileFor({ view, temporary, privateFolders, proxyPort, guardedPorts }: Reach): string {
  const { covers, toolchains, writable, readOnly } = view;
  const secrets = view.secrets.map(({ path }) => path);
  const shown = [...writable, ...readOnly, ...toolchains].filter((path) => !secrets.includes(path));
  // A denial holds for all that lies below it, so a folder around the workspace must not get one.
  const fixed = [...readOnly, ...secrets].filter(
    (path) =>
      isInsideAny(writable, path) && !writable.some((folder) => folder !== path && isInside(path, folder)),
  );
  const profile = writeProfile({
    readConfig: {
      denyOnly: [],
      literalDenyOnly: [...temporary.filter((path) => !isInsideAny(shown, path)), ...covers, ...secrets],
      literalAllowWithinDeny: shown,
    },
    writeConfig: {
      allowOnly: [],
      literalAllowOnly: [...writable, ...DEVICES],
      denyWithinAllow: [],
      literalDenyWithinAllow: fixed,
      // Here this only leaves out the library's own list of protected names, under which `git init` fails.
      allowByDefault: true,
    },
    needsNetworkRestriction: true,
    allowLocalPorts: [proxyPort],
    allowMachLookup: ['com.apple.FSEvents'],
  });

  const subpaths = privateFolders.map((path) => `(subpath ${JSON.stringify(path)})`).join(' ');
  const toPort = (port: number | '*'): string => `network-outbound (remote ip "localhost:${port}")`;
  return [
    profile,
    // They lie in Sluice's home. A rule for `file-write*` would not outrank one for a single operation.
    `(allow file-read* file-write* file-write-create file-write-unlink ${subpaths})`,
    '(allow network-bind (local ip "*:*"))',
    '(allow network-inbound (local ip "*:*"))',
    ...(guardedPorts
      ? [`(allow ${toPort('*')})`, ...guardedPorts.map((port) => `(deny ${toPort(port)})`)]
      : []),
  ].join('\n');
}
