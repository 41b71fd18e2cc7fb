import type { Shell } from '#main/shell/shell.ts';
import type { CommandPreview } from '#preload/calls.ts';
import type { CommandPart } from '#preload/commands.ts';
import { decide } from './decide.ts';
import type { CommandEffect } from './effects.ts';
import type { Judgement } from './judge.ts';

export interface Placement {
  effects: CommandEffect[];
  sandboxed: boolean;
  /** Where each part stands, for the strip. */
  parts: CommandPreview['parts'];
}

export type Where = Pick<CommandEffect, 'sandboxed' | 'noSandbox'>;

/** Where a program runs unless it asks to leave. */
export async function usualPlace(
  { policy, context }: Pick<Judgement, 'policy' | 'context'>,
  shell: Shell,
): Promise<Where> {
  // Plan mode's promise rests on the sandbox, so it is used there even when it is turned off.
  if (policy.shell_sandbox === 'off' && context.mode !== 'plan') return { sandboxed: false };
  const support = await shell.sandboxSupport();
  return support.works ? { sandboxed: true } : { sandboxed: false, noSandbox: support.reason };
}

/** Settles whether a command line would run in the sandbox. Whether it may run there is for `decide`. */
export async function placeCommand(
  parts: readonly CommandPart[],
  wantsOut: boolean,
  { tool, policy, context }: Pick<Judgement, 'tool' | 'policy' | 'context'>,
  shell: Shell,
): Promise<Placement> {
  const placed = (where: Where): Placement => {
    const effects = parts.map((part): CommandEffect => ({ kind: 'command', ...part, ...where }));
    const standings = effects.map((effect) => {
      const { verdict, label } = decide(tool, [effect], policy, context);
      return {
        text: effect.text,
        verdict,
        label: effect.harmless && verdict === 'allow' ? 'harmless' : label,
      };
    });
    return { effects, sandboxed: where.sandboxed, parts: standings };
  };

  const usual = await usualPlace({ policy, context }, shell);
  if (!usual.sandboxed) return placed(usual);
  if (wantsOut) return placed({ sandboxed: false });
  const outside = policy.rules.some(({ rule }) => rule.sandbox === false)
    ? placed({ sandboxed: false })
    : undefined;
  return outside && decide(tool, outside.effects, policy, context).verdict === 'allow'
    ? outside
    : placed({ sandboxed: true });
}
