// Step one of a decision: what is refused whatever else is set.
import { join } from 'node:path';
import { fold, isInside } from '#main/workspace/paths.ts';
import type { Decider } from '#preload/policy.ts';
import {
  changesPath,
  isPath,
  targetOf,
  type CommandEffect,
  type Effect,
  type PathEffect,
} from './effects.ts';
import { levelOf, type Context, type GatedTool, type Policy } from './policy.ts';
import { compileHost, compileName, ruleSubject, type CompiledRule } from './rules.ts';

const boundary = (label: string, reason: string): Decider => ({ by: 'boundary', label, reason });
const guard = (reason: string): Decider => ({ by: 'guard', label: 'guard', reason });

const PLAN_MODE: Decider = {
  by: 'mode',
  label: 'Plan mode',
  reason:
    'Plan mode changes nothing but Markdown or text files under docs/plans. The user can switch to Build.',
};

const deniedBy = ({ rule }: CompiledRule, what: string): Decider => ({
  by: 'rule',
  label: `rule: ${ruleSubject(rule)}`,
  reason: `A deny rule (${ruleSubject(rule)}) covers ${what}. The user can revoke it in Settings > Tools.`,
  rule,
});

/** Why every call to the tool would be refused. Such a tool is not offered to the model. */
export function refuseTool(
  tool: GatedTool,
  policy: Policy,
  rules: readonly CompiledRule[],
): Decider | undefined {
  if (policy.unusable) return { by: 'settings', label: 'broken settings', reason: policy.unusable };
  if (levelOf(tool, policy) === 'off') {
    return {
      by: 'level',
      label: 'Off',
      reason: `${tool.name} is Off. The user can turn it on in Settings > Tools.`,
    };
  }
  const { allowed_tools: allowed = [], denied_tools: denied = [] } = policy.guard;
  const isListed = (pattern: string): boolean => compileName(pattern)(tool.name);
  if (denied.some(isListed)) return guard(`${tool.name} is in tools.guard.denied_tools.`);
  if (allowed.length > 0 && !allowed.some(isListed))
    return guard(`${tool.name} is not in tools.guard.allowed_tools.`);
  const denial = rules.find(({ rule, wholeTool }) => wholeTool && rule.action === 'deny');
  return denial && deniedBy(denial, tool.name);
}

export function refuseExcess({ guard: limits }: Policy, { callsThisTurn }: Context): Decider | undefined {
  const most = limits.max_tool_calls_per_turn ?? Infinity;
  if (callsThisTurn <= most) return undefined;
  return guard(`This turn has used the ${most} calls that tools.guard.max_tool_calls_per_turn allows.`);
}

function touchesHome(effect: PathEffect, { home, workspace }: Context): boolean {
  const [foldedHome, path] = [fold(home), fold(effect.path)];
  if (!isInside(foldedHome, path)) return changesPath(effect) && isInside(path, foldedHome);
  const workspaceIsPartOfHome = workspace !== home && isInside(home, workspace);
  return !(workspaceIsPartOfHome && isInside(workspace, effect.path));
}

function isPlanDocument({ kind, path, type }: PathEffect, workspace: string): boolean {
  if (!isInside(join(workspace, 'docs', 'plans'), path)) return false;
  return /\.(md|markdown|txt)$/i.test(path) && type !== 'folder' && (kind === 'write' || type === 'file');
}

function refusePath(effect: PathEffect, policy: Policy, context: Context): Decider | undefined {
  const isArtifact = isInside(context.artifacts, effect.path);
  if (!isArtifact && touchesHome(effect, context)) {
    const reason = `${effect.shown} belongs to Sluice's own settings and records, which no tool may touch.`;
    return boundary('Sluice’s home', reason);
  }
  if (policy.trust_mode === 'workspace_only' && !isArtifact && !isInside(context.workspace, effect.path)) {
    const how = effect.named === effect.path ? 'is' : 'leads through a link to a place';
    return boundary(
      'outside the workspace',
      `${effect.named} ${how} outside the workspace (${context.workspace}). The user can allow such paths in ` +
        'Settings > General > Filesystem access, or with `sluice config set tools.trust_mode prompt`.',
    );
  }
  if (effect.type === 'special' && effect.kind !== 'delete') {
    return boundary(
      'not a file',
      `${effect.shown} is a pipe, socket or device. Tools open only files and folders.`,
    );
  }
  if (effect.kind === 'delete' && isInside(fold(effect.path), fold(context.workspace))) {
    return boundary(
      'the workspace itself',
      'The workspace itself cannot be deleted or moved. Name what is inside it.',
    );
  }
  if (
    context.mode === 'plan' &&
    changesPath(effect) &&
    !isArtifact &&
    !isPlanDocument(effect, context.workspace)
  )
    return PLAN_MODE;
  return undefined;
}

const sandboxRequired = ({ noSandbox }: { noSandbox?: string }): Decider =>
  guard(`tools.shell_sandbox requires the sandbox${noSandbox ? `, and there is none: ${noSandbox}` : '.'}`);

function refuseCommand(effect: CommandEffect, policy: Policy, context: Context): Decider | undefined {
  if (effect.blocked) return { by: 'protection', label: 'blocked command', reason: effect.blocked };
  if (policy.shell_allowlist.length > 0) {
    const allowed = `tools.shell_allowlist (${policy.shell_allowlist.join(', ')})`;
    if (effect.opaque)
      return guard(
        `The command cannot be checked against ${allowed}, because ${effect.opaque}. Write it more plainly.`,
      );
    const unlisted = effect.programs.find((program) => !policy.shell_allowlist.includes(program));
    if (unlisted !== undefined)
      return guard(`${unlisted} is not in ${allowed}. Use those programs, or ask the user to add it.`);
  }
  if (effect.sandboxed) return undefined;
  if (policy.shell_sandbox === 'require') return sandboxRequired(effect);
  if (context.mode !== 'plan') return undefined;
  return { by: 'mode', label: 'Plan mode', reason: 'Plan mode runs commands only in the sandbox.' };
}

function refuseByKind(effect: Effect, policy: Policy, context: Context): Decider | undefined {
  if (isPath(effect)) return refusePath(effect, policy, context);
  if (effect.kind === 'command') return refuseCommand(effect, policy, context);
  if (effect.kind === 'git') {
    if (context.mode === 'plan') return PLAN_MODE;
    return effect.noSandbox && policy.shell_sandbox === 'require' ? sandboxRequired(effect) : undefined;
  }
  if (effect.kind !== 'host' || policy.allow_hosts.length === 0) return undefined;
  const isListed = policy.allow_hosts.some((pattern) => compileHost(pattern)(effect));
  return isListed ? undefined : guard(`${effect.host} is not in tools.allow_hosts.`);
}

/** `matching` are the rules that match this effect. */
export function refuseEffect(
  effect: Effect,
  matching: readonly CompiledRule[],
  policy: Policy,
  context: Context,
): Decider | undefined {
  const denial = matching.find(({ rule }) => rule.action === 'deny');
  return (
    refuseByKind(effect, policy, context) ??
    (denial && deniedBy(denial, isPath(effect) ? effect.shown : targetOf(effect)))
  );
}
