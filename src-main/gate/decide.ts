import type { Decider, Decision } from '#preload/policy.ts';
import { askedBy, concernsOf, drifted, type Concern } from './concerns.ts';
import type { Effect } from './effects.ts';
import { levelOf, type Context, type GatedTool, type Policy } from './policy.ts';
import { refuseEffect, refuseExcess, refuseTool } from './refusals.ts';
import { ruleSubject, type CompiledRule } from './rules.ts';

export interface Ruling extends Decision {
  /** What makes it ask even on Full. Empty for any other ruling. */
  concerns: Concern[];
}

const ruling = (verdict: Decision['verdict'], decider: Decider): Ruling => ({
  ...decider,
  verdict,
  concerns: [],
});

const rulesByTool = new WeakMap<Policy['rules'], Map<string, CompiledRule[]>>();

function rulesFor(tool: GatedTool, { rules }: Policy): CompiledRule[] {
  const known = rulesByTool.get(rules) ?? new Map<string, CompiledRule[]>();
  const forTool = known.get(tool.name) ?? rules.filter((rule) => rule.matchesTool(tool.name));
  rulesByTool.set(rules, known.set(tool.name, forTool));
  return forTool;
}

/** Why the tool cannot be called at all, if it cannot. */
export function decideTool(tool: GatedTool, policy: Policy): Ruling | undefined {
  const refusal = refuseTool(tool, policy, rulesFor(tool, policy));
  return refusal && ruling('deny', refusal);
}

/** Pure. The strictest answer wins, doubt asks, and the ruling says what decided it. */
export function decide(
  tool: GatedTool,
  effects: readonly Effect[],
  policy: Policy,
  context: Context,
): Ruling {
  const rules = rulesFor(tool, policy);
  const refusal = refuseTool(tool, policy, rules) ?? refuseExcess(policy, context);
  if (refusal) return ruling('deny', refusal);

  // A call with no effects is still subject to the rules about its whole tool.
  const general = effects.length === 0 ? rules.filter(({ wholeTool }) => wholeTool) : undefined;
  const concerns = general?.filter(({ rule }) => rule.action === 'ask').map(askedBy) ?? [];
  const cover = general ? [general.find(({ rule }) => rule.action === 'allow')] : [];
  for (const effect of effects) {
    const matching = rules.filter((rule) => rule.matches(effect));
    const denial = refuseEffect(effect, matching, policy, context);
    if (denial) return ruling('deny', denial);
    concerns.push(...concernsOf(effect, matching, policy, context));
    cover.push(matching.find(({ rule }) => rule.action === 'allow'));
  }

  if (context.drift) concerns.push(drifted(context.drift));

  const [concern] = concerns;
  if (concern) {
    const reason = listReasons(concerns);
    return { verdict: 'ask', by: concern.by, label: concern.label, rule: concern.rule, reason, concerns };
  }
  if (levelOf(tool, policy) === 'full') {
    return ruling('allow', { by: 'level', label: 'Full', reason: `${tool.name} is on Full` });
  }
  const rule = cover.every(Boolean) ? cover[0]?.rule : undefined;
  if (rule) {
    const subject = ruleSubject(rule);
    return ruling('allow', {
      by: 'rule',
      label: `rule: ${subject}`,
      reason: `An allow rule covers ${subject}`,
      rule,
    });
  }
  return ruling('ask', { by: 'level', label: 'Ask', reason: `${tool.name} is on Ask` });
}

/** A yes covers every concern, so the question names each kind, with an example. */
function listReasons(concerns: Concern[]): string {
  const kinds = Map.groupBy(concerns, ({ label }) => label);
  return Array.from(kinds.values(), (alike) => {
    const [first, ...others] = new Set(alike.map(({ reason }) => reason));
    return others.length > 0 ? `${first} (and ${others.length} more)` : first;
  }).join('. ');
}
