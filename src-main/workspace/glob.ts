import picomatch from 'picomatch';

/** A test for paths with forward slashes. Wildcards match dot files; parentheses and `!` are plain text. */
export function compileGlob(glob: string): (path: string) => boolean {
  const plain = glob.replace(/\\.|[()|!+@^$"]/gs, (token) => (token.length === 1 ? `\\${token}` : token));
  const pattern = picomatch.makeRe(plain, {
    dot: true,
    nonegate: true,
    windows: false,
    fastpaths: false,
    flags: 's',
  });
  return (path) => pattern.test(path);
}

/** As in .gitignore, a glob with no slash is about the name, at any depth. */
export function compileSearchGlob(glob: string): (path: string) => boolean {
  const anyDepth = /^(?:\*\*\/)?([^/]+)$/.exec(glob)?.[1];
  const matches = compileGlob(anyDepth ?? glob.replace(/^\.?\//, ''));
  return anyDepth ? (path) => matches(path.slice(path.lastIndexOf('/') + 1)) : matches;
}

/** The glob that matches this path and no other. */
export function escapeGlob(path: string): string {
  return path.replace(/[\\*?[\]{}]|^~/g, '\\$&');
}

/** Separates the leading folders that hold no wildcard from the rest, which is empty if there is none. */
export function splitGlob(glob: string): { base: string; rest: string } {
  const segments = glob.split('/');
  const wild = segments.findIndex((segment) => /[*?[{]/.test(segment.replace(/\\./gs, '')));
  const literal = wild === -1 ? segments : segments.slice(0, wild);
  const base = literal.join('/').replace(/\\(.)/gs, '$1') || (glob.startsWith('/') ? '/' : '');
  return { base, rest: segments.slice(literal.length).join('/') };
}
