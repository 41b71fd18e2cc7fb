// Step two of a decision: what asks even on Full.
import { dirname } from 'node:path';
import { isInside } from '#main/workspace/paths.ts';
import type { Decider, Drift } from '#preload/policy.ts';
import { namesPart } from './command-rules.ts';
import { changesPath, isPath, targetOf, type Effect, type PathEffect } from './effects.ts';
import type { Context, Policy } from './policy.ts';
import { isLikelySecret, runsLater } from './protected.ts';
import { ruleSubject, type CompiledRule } from './rules.ts';

export interface Concern extends Decider {
  /** Equal for two concerns when a yes to one is a yes to the other. */
  key: string;
  /** Set when trusting this folder would settle it. */
  folder?: string;
}

/** The key of the concern that this machine has no sandbox at all. */
export const NO_SANDBOX_HERE = 'no sandbox on this machine';

const protection = (label: string, effect: Effect, reason: string): Concern => ({
  by: 'protection',
  label,
  reason,
  key: `${label}: ${targetOf(effect)}`,
});

export function askedBy({ rule }: CompiledRule): Concern {
  const subject = ruleSubject(rule);
  return {
    by: 'rule',
    label: `rule: ${subject}`,
    reason: `An ask rule covers ${subject}`,
    rule,
    key: JSON.stringify(rule),
  };
}

export function drifted({ reason, digest }: Drift): Concern {
  return { by: 'protection', label: 'changed tool', reason, key: digest };
}

function* pathConcerns(
  effect: PathEffect,
  policy: Policy,
  { workspace, artifacts }: Context,
): Generator<Concern> {
  const isTrusted = [workspace, artifacts, ...policy.trusted_dirs].some((folder) =>
    isInside(folder, effect.path),
  );
  if (policy.trust_mode === 'prompt' && !isTrusted) {
    const folder = effect.type === 'folder' ? effect.path : dirname(effect.path);
    const reason = `${folder} is outside the workspace and not trusted`;
    yield { by: 'boundary', label: 'untrusted folder', reason, key: 'untrusted folder', folder };
  }
  if (effect.kind === 'read' && isLikelySecret(effect)) {
    yield protection('secret', effect, `${effect.shown} may hold secrets`);
  }
  if (changesPath(effect) && runsLater(effect)) {
    yield protection('protected file', effect, `${effect.shown} can make code run later`);
  }
  if (effect.kind === 'write' && effect.hardLinked) {
    yield protection('hard link', effect, `${effect.shown} has other hard links, which would change too`);
  }
}

function* liftable(effect: Effect, policy: Policy, context: Context): Generator<Concern> {
  if (isPath(effect)) yield* pathConcerns(effect, policy, context);
  if (effect.kind !== 'host') return;
  if (effect.local)
    yield protection('private network', effect, `${effect.host} is on this machine or a private network`);
  if (effect.invented && context.untrusted) {
    const what = effect.cargo ?? 'URL';
    yield protection(
      `made-up ${what}`,
      effect,
      `The chat holds untrusted content, and the model made up this ${what}, which could carry your data out`,
    );
  }
}

/** `matching` are the rules that match this effect. */
export function* concernsOf(
  effect: Effect,
  matching: readonly CompiledRule[],
  policy: Policy,
  context: Context,
): Generator<Concern> {
  const allowing = matching.filter(({ rule }) => rule.action === 'allow');
  // A harmless part is covered by its neighbour's rule, which does not name it.
  const naming =
    effect.kind === 'command' && effect.harmless
      ? allowing.filter(({ rule }) => namesPart(rule, effect))
      : allowing;
  if (!naming.some(({ exact }) => exact)) {
    yield* liftable(effect, policy, context);
    yield* matching.filter(({ rule }) => rule.action === 'ask').map(askedBy);
  }
  if ('noSandbox' in effect && effect.noSandbox !== undefined) {
    const reason = `It would run with your whole authority, since there is no sandbox: ${effect.noSandbox.replace(/\.$/, '')}`;
    if (!policy.acceptsNoSandbox)
      yield { by: 'protection', label: 'no sandbox', reason, key: NO_SANDBOX_HERE };
  } else if (effect.kind === 'command' && !effect.sandboxed && policy.shell_sandbox !== 'off') {
    const vouching = effect.harmless?.strays ? naming : allowing;
    const mayLeave = vouching.some(({ rule }) => rule.command && rule.sandbox === false);
    if (!mayLeave) yield protection('no sandbox', effect, 'It would run outside the sandbox');
  }
  if (effect.kind === 'command' && effect.opaque) {
    yield protection('not understood', effect, `The command could not be analysed, because ${effect.opaque}`);
  }
  if (effect.kind === 'host' && effect.fromSandbox && !allowing.some(({ rule }) => rule.host)) {
    yield protection('network', effect, 'A sandboxed command has no network until its host is allowed');
  }
  if (effect.kind === 'setting' && effect.widens) {
    yield protection('wider reach', effect, `Changing ${effect.key} widens what the model can reach`);
  }
}
