// Rules that would spare the user the answer that they keep giving.
import { dirname, join } from 'node:path';
import type { AnsweredCall } from '#main/store/activity.ts';
import { escapeGlob } from '#main/workspace/glob.ts';
import type { Location } from '#main/workspace/locate.ts';
import { below, fold, isInside, show } from '#main/workspace/paths.ts';
import type { Suggestion } from '#preload/activity.ts';
import { decide } from './decide.ts';
import { changesPath, MAX_SUMMARISED, type PathEffect } from './effects.ts';
import type { Context, GatedTool, Policy } from './policy.ts';
import { isLikelySecret, runsLater } from './protected.ts';
import { compileRules } from './rules.ts';

const ENOUGH_CALLS = 5;

export interface Circumstances {
  policy: Policy;
  context: Context;
  tools: readonly GatedTool[];
  dismissed: readonly Pick<Suggestion, 'tool' | 'folder'>[];
  /** What is at a path now. The record keeps only its name. */
  describe: (path: string) => Pick<Location, 'type' | 'hardLinked' | 'size'>;
}

/** The effects of one call. */
type Paths = PathEffect[];

/** Undefined unless all that the call did is known, and is fit for a rule about a folder. */
function pathsOf(
  { effects }: AnsweredCall,
  { context: { workspace }, describe }: Circumstances,
): Paths | undefined {
  if (effects.length === 0 || effects.length >= MAX_SUMMARISED) return undefined;
  const paths: Paths = [];
  for (const { kind, target: path } of effects) {
    if ((kind !== 'list' && kind !== 'read' && kind !== 'write') || !isInside(workspace, path))
      return undefined;
    paths.push({ kind, path, named: path, shown: show(workspace, path), ...describe(path) });
  }
  return paths.some((effect) => runsLater(effect) || isLikelySecret(effect)) ? undefined : paths;
}

/** The folder directly in `folder` that holds all of a call's paths, if one does. */
function subfolderOf(folder: string, paths: Paths): string | undefined {
  const [name, ...others] = new Set(
    paths.map(({ path, type }) => below(folder, type === 'folder' ? path : dirname(path)).split('/')[0]),
  );
  return name && others.length === 0 ? join(folder, name) : undefined;
}

/** A folder takes the place of those inside it only if they would leave out enough calls for a rule. */
function narrowest(
  folder: string,
  calls: Paths[],
  isFit: (folder: string, calls: Paths[]) => boolean,
): [string, Paths[]][] {
  if (calls.length < ENOUGH_CALLS) return [];
  const inner = [...Map.groupBy(calls, (paths) => subfolderOf(folder, paths))].flatMap(([subfolder, group]) =>
    subfolder ? narrowest(subfolder, group, isFit) : [],
  );
  const leftOut = inner.reduce((left, [, group]) => left - group.length, calls.length);
  return leftOut >= ENOUGH_CALLS && isFit(folder, calls) ? [[folder, calls]] : inner;
}

function suggestFor(
  tool: GatedTool,
  answered: readonly AnsweredCall[],
  circumstances: Circumstances,
): Suggestion[] {
  const { policy, context } = circumstances;
  const { workspace } = context;
  const dismissed = circumstances.dismissed.flatMap((one) =>
    one.tool === tool.name ? join(workspace, one.folder) : [],
  );
  const declined = answered.flatMap(({ allowed, effects }) => (allowed ? [] : effects));

  const stillAsking = answered
    .filter((call) => call.allowed && call.tool === tool.name)
    .map((call) => pathsOf(call, circumstances))
    .filter((paths) => paths !== undefined)
    .filter((paths) => {
      const { verdict, concerns } = decide(tool, paths, policy, context);
      return verdict === 'ask' && concerns.length === 0;
    });

  const ruleFor = (folder: string): Suggestion['rule'] => ({
    action: 'allow',
    tool: tool.name,
    path: `${escapeGlob(below(workspace, folder))}/**`,
    workspace,
  });

  function isFit(folder: string, calls: Paths[]): boolean {
    if (folder === workspace) return false;
    if (dismissed.some((other) => isInside(other, folder) || isInside(folder, other))) return false;
    // A no to one tool's change speaks for every tool's, and likewise for looking.
    const kinds = calls.flat().some(changesPath) ? ['write', 'delete'] : ['read', 'list'];
    if (declined.some(({ kind, target }) => kinds.includes(kind) && isInside(fold(folder), fold(target))))
      return false;
    const granted = { ...policy, rules: [...policy.rules, ...compileRules([ruleFor(folder)], workspace)] };
    return calls.every((paths) => decide(tool, paths, granted, context).verdict === 'allow');
  }

  return narrowest(workspace, stillAsking, isFit).map(([folder, calls]) => ({
    tool: tool.name,
    folder: below(workspace, folder),
    count: calls.length,
    rule: ruleFor(folder),
  }));
}

/** The most useful first. Looks at nothing but its arguments. */
export function suggestRules(answered: readonly AnsweredCall[], circumstances: Circumstances): Suggestion[] {
  return circumstances.tools
    .flatMap((tool) => suggestFor(tool, answered, circumstances))
    .sort((one, other) => other.count - one.count);
}
