// The files that a call meets inside a folder, each of which faces the gate.
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Location } from '#main/workspace/locate.ts';
import { shownBelow } from '#main/workspace/paths.ts';
import { decide } from './decide.ts';
import { isPath, type Effect, type PathEffect } from './effects.ts';
import type { Judgement } from './judge.ts';
import type { Policy } from './policy.ts';

const VISITS_BETWEEN_PAUSES = 1000;

const withoutAllowRules = (policy: Policy): Policy => ({
  ...policy,
  rules: policy.rules.filter(({ rule }) => rule.action !== 'allow'),
});

/** A file that a tool finds inside a folder is shown unless it is denied, or raises a question not yet answered. */
export function mayShow(
  { tool, effects, policy, context, ruling }: Judgement,
  folder: Location,
  name: string,
): boolean {
  const walk = effects.filter(isPath).find((effect) => effect.path === folder.path);
  if (!walk) return false;
  const path = join(folder.path, name);
  const named = folder.named === folder.path ? path : join(folder.named, name);
  const file: Effect = { ...walk, path, named, shown: shownBelow(folder.shown, name), type: 'file' };
  const { verdict, concerns } = decide(tool, [file], policy, context);
  if (verdict === 'deny') return false;
  if (concerns.length === 0) return true;
  // What a rule for the folder itself has lifted counts as answered too.
  const answered = [...ruling.concerns, ...decide(tool, [walk], withoutAllowRules(policy), context).concerns];
  return concerns.every(({ key }) => answered.some((concern) => concern.key === key));
}

/**
 * Of all the paths that a call visits, those that bear on the decision: the first that is denied, and
 * any that raises a question which its folder does not. So `.git` counts once, not once for each object.
 */
export async function notableVisits(
  { tool, effects, policy, context }: Judgement,
  visits: readonly PathEffect[],
): Promise<PathEffect[]> {
  const strict = withoutAllowRules(policy);
  const raised = new Map<string, string[]>();
  const notable: PathEffect[] = [];
  for (const [index, effect] of [...effects.filter(isPath), ...visits].entries()) {
    if (index % VISITS_BETWEEN_PAUSES === VISITS_BETWEEN_PAUSES - 1) await setImmediate();
    const { verdict, concerns } = decide(tool, [effect], strict, context);
    if (verdict === 'deny') return [effect];
    if (concerns.length === 0) continue;
    const known =
      raised.get(`${effect.kind} ${effect.path}`) ??
      raised.get(`${effect.kind} ${dirname(effect.path)}`) ??
      [];
    const labels = concerns.map(({ label }) => label);
    if (!effects.includes(effect) && labels.some((label) => !known.includes(label))) notable.push(effect);
    raised.set(`${effect.kind} ${effect.path}`, labels);
  }
  return notable;
}
