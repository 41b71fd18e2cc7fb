// What a rule's patterns match. Rules that restrict match generously, and rules that allow match exactly.
import { isAbsolute, resolve, sep } from 'node:path';
import { domainToASCII } from 'node:url';
import { compileGlob, splitGlob } from '#main/workspace/glob.ts';
import { realPathOrSame } from '#main/workspace/locate.ts';
import { below, expandHome, fold, isInside, withSlashes } from '#main/workspace/paths.ts';
import type { Rule } from '#preload/policy.ts';
import { compileCommand } from './command-rules.ts';
import { isPath, type Effect, type HostEffect, type PathEffect } from './effects.ts';

export interface CompiledRule {
  rule: Rule;
  /** It names no command, path or host. */
  wholeTool: boolean;
  matchesTool(name: string): boolean;
  matches(effect: Effect): boolean;
  /** It names one very path, command or host, and so can lift a question that Full would not. */
  exact: boolean;
  /** Where the paths that it restricts lie, for the sandbox to find them. */
  place?: { folder: string; glob: string };
}

type Matcher = Pick<CompiledRule, 'matches' | 'exact' | 'place'>;

/** A test for names, in which `*` stands for any text. */
export function compileName(pattern: string): (name: string) => boolean {
  if (!pattern.includes('*')) return (name) => name === pattern;
  const expression = new RegExp(
    `^${pattern
      .split(/\*+/)
      // Node 22 has no RegExp.escape.
      .map((text) => text.replace(/[$()+.?[\\\]^{|}]/g, '\\$&'))
      .join('.*')}$`,
    's',
  );
  return (name) => expression.test(name);
}

function plainHost(host: string): string {
  const plain = (domainToASCII(host) || host.toLowerCase()).replace(/^\[|\]$|\.$/g, '');
  return ['127.0.0.1', '::1'].includes(plain) ? 'localhost' : plain;
}

/** `*.example.com` covers the hosts below example.com, and not example.com itself. A port narrows it to that port. */
export function compileHost(pattern: string): (effect: Pick<HostEffect, 'host' | 'port'>) => boolean {
  const [, name = pattern, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(pattern) ?? [];
  const wanted = plainHost(name.replace(/^\*\./, ''));
  return (effect) =>
    (port === undefined || Number(port) === effect.port) &&
    (name.startsWith('*.')
      ? plainHost(effect.host).endsWith(`.${wanted}`)
      : plainHost(effect.host) === wanted);
}

/** On Windows a backslash separates folders, unless it escapes a bracket or a brace. */
const toGlob = (pattern: string): string => (sep === '/' ? pattern : pattern.replace(/\\(?![[\]{}])/g, '/'));

function baseOf(glob: string, workspace: string): { folder: string; rest: string } {
  const { base, rest } = splitGlob(glob);
  return { folder: resolve(workspace, glob.startsWith('~') ? expandHome(base) : base), rest };
}

function allowingPath(pattern: string, workspace: string): Matcher {
  const { folder, rest } = baseOf(toGlob(pattern).replace(/\/$/, '/**'), workspace);
  // A project's own links are not followed: one could point an allowed name at anything.
  const base = isInside(workspace, folder) ? folder : realPathOrSame(folder);
  if (!rest) return { exact: true, matches: (effect) => isPath(effect) && effect.path === base };
  const matchesRest = rest === '**' ? (): boolean => true : compileGlob(rest);
  return {
    exact: false,
    matches: (effect) =>
      isPath(effect) && isInside(base, effect.path) && matchesRest(below(base, effect.path)),
  };
}

const foldedNames = new WeakMap<PathEffect, string[]>();

/** Both names that a path goes by, folded once for all the checks that restrict. */
export function namesOf(effect: PathEffect): string[] {
  let names = foldedNames.get(effect);
  if (!names) foldedNames.set(effect, (names = [...new Set([effect.path, effect.named])].map(fold)));
  return names;
}

/** As in .gitignore, a folder covers what is inside it, and a bare name counts at any depth. */
function restrictingPath(pattern: string, workspace: string): Matcher {
  const trimmed = toGlob(pattern).replace(/(?<=.)\/$/, '');
  const glob = /\/|^(~|\.\.?)$/.test(trimmed) || isAbsolute(trimmed) ? trimmed : `**/${trimmed}`;
  const { folder, rest } = baseOf(glob, workspace);
  const bases = [...new Set([folder, realPathOrSame(folder)])].map(fold);
  const tests = rest ? [compileGlob(fold(rest)), compileGlob(`${fold(rest)}/**`)] : [(): boolean => true];
  const matchesRest = (path: string): boolean => tests.some((test) => test(path));
  const matchesName = (name: string): boolean => {
    const base = bases.find((candidate) => isInside(candidate, name));
    if (base !== undefined) return matchesRest(below(base, name));
    return glob.startsWith('**') && matchesRest(withSlashes(name).replace(/^\/+/, ''));
  };
  const place = { folder: realPathOrSame(folder), glob: rest || '**' };
  return { exact: false, place, matches: (effect) => isPath(effect) && namesOf(effect).some(matchesName) };
}

function matcherOf({ action, command, path, host }: Rule, workspace: string): Matcher | undefined {
  if (command) {
    const { exact, matches } = compileCommand(command, action);
    return { exact, matches: (effect) => effect.kind === 'command' && matches(effect) };
  }
  if (path) return (action === 'allow' ? allowingPath : restrictingPath)(path, workspace);
  if (!host) return undefined;
  const matchesHost = compileHost(host);
  return {
    exact: !host.startsWith('*.'),
    matches: (effect) => effect.kind === 'host' && matchesHost(effect),
  };
}

/** The rules that hold in a workspace, ready to match. */
export function compileRules(rules: readonly Rule[], workspace: string): CompiledRule[] {
  const holdsHere = ({ workspace: scope, action }: Rule): boolean => {
    if (scope === undefined || scope === workspace) return true;
    const real = realPathOrSame(expandHome(scope));
    // Opening a subfolder of a project must not shed the project's restrictions.
    return action === 'allow' ? real === workspace : isInside(fold(real), fold(workspace));
  };
  return rules.filter(holdsHere).map((rule) => {
    const root =
      rule.workspace === undefined || rule.workspace === workspace
        ? workspace
        : realPathOrSame(expandHome(rule.workspace));
    const matcher = matcherOf(rule, root);
    return {
      rule,
      wholeTool: !matcher,
      matchesTool: compileName(rule.tool ?? '*'),
      ...(matcher ?? { exact: false, matches: () => true }),
    };
  });
}

/** "src/**", or the tool's name for a rule about a whole tool. */
export function ruleSubject(rule: Rule): string {
  return rule.command ?? rule.path ?? rule.host ?? rule.tool ?? '*';
}

export function isSameRule(one: Rule, other: Rule): boolean {
  const keys = ['action', 'tool', 'command', 'path', 'host', 'workspace', 'sandbox'] as const;
  return keys.every((key) => one[key] === other[key]);
}
