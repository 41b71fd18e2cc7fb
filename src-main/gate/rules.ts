// What a rule's patterns match. Rules that restrict match generously, and rules that allow match exactly.
import { isAbsolute, resolve, sep } from 'node:path';
import { domainToASCII } from 'node:url';
import { compileGlob, splitGlob } from '#main/workspace/glob.ts';
import { realPathOrSame } from '#main/workspace/locate.ts';
import { below, expandHome, fold, isInside, withSlashes } from '#main/workspace/paths.ts';
import type { Rule } from '#preload/policy.ts';
import { isPath, type Effect, type PathEffect } from './effects.ts';

export interface CompiledRule {
  rule: Rule;
  /** It names no command, path or host. */
  wholeTool: boolean;
  matchesTool(name: string): boolean;
  matches(effect: Effect): boolean;
  /** It names one very path, command or host, and so can lift a question that Full would not. */
  exact: boolean;
}

type Matcher = Pick<CompiledRule, 'matches' | 'exact'>;

/** A test for names, in which `*` stands for any text. */
export function compileName(pattern: string): (name: string) => boolean {
  if (!pattern.includes('*')) return (name) => name === pattern;
  const expression = new RegExp(
    `^${pattern
      .split(/\*+/)
      .map((text) => RegExp.escape(text))
      .join('.*')}$`,
    's',
  );
  return (name) => expression.test(name);
}

const plainHost = (host: string): string => (domainToASCII(host) || host.toLowerCase()).replace(/\.$/, '');

/** `*.example.com` covers the hosts below example.com, and not example.com itself. */
export function compileHost(pattern: string): (host: string) => boolean {
  const wanted = plainHost(pattern.replace(/^\*\./, ''));
  return (host) =>
    pattern.startsWith('*.') ? plainHost(host).endsWith(`.${wanted}`) : plainHost(host) === wanted;
}

/** A lone `*` stands for none or more words. */
function commandMatcher(pattern: string): Matcher {
  const wanted = pattern.split(/\s+/);
  const matchesWords = (words: readonly string[]): boolean => {
    // reached[n]: the pattern so far can account for exactly the first n words.
    let reached = [true, ...words.map(() => false)];
    for (const part of wanted) {
      const [before, first] = [reached, reached.indexOf(true)];
      if (first === -1) return false;
      reached = before.map((_, n) =>
        part === '*' ? n >= first : before[n - 1] === true && words[n - 1] === part,
      );
    }
    return reached.at(-1) === true;
  };
  return {
    exact: !wanted.includes('*'),
    matches: (effect) => effect.kind === 'command' && matchesWords(effect.words),
  };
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
  return { exact: false, matches: (effect) => isPath(effect) && namesOf(effect).some(matchesName) };
}

function matcherOf({ action, command, path, host }: Rule, workspace: string): Matcher | undefined {
  if (command) return commandMatcher(command);
  if (path) return (action === 'allow' ? allowingPath : restrictingPath)(path, workspace);
  if (!host) return undefined;
  const matchesHost = compileHost(host);
  return {
    exact: !host.startsWith('*.'),
    matches: (effect) => effect.kind === 'host' && matchesHost(effect.host),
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
