import * as z from 'zod';
import { lists } from '#main/gate/effects.ts';
import { defineTool } from '#main/gate/tool.ts';
import { isInside } from '#main/workspace/paths.ts';
import { prepareCommand, runCommand } from './run-command.ts';

const QUOTED = /'[^']*'|"[^"]*"|<<[^]*/g;
const TO_NUL = />\s*nul(\s|$|[;&|)])/i;

export const executeCommand = defineTool({
  name: 'execute_command',
  category: 'Shell',
  description:
    'Run a bash command in a sandbox, with no input. timeout is in seconds. Use background for servers.',
  level: 'ask',
  core: true,
  preset: 'command',
  longResult: true,
  ownTimeout: true,
  schema: z.object({
    command: z
      .string()
      .min(1)
      .max(100_000)
      .refine((line) => !line.includes('\0'), 'must not hold a NUL character'),
    cwd: z.string().optional(),
    timeout: z.number().positive().max(86_400, 'is in seconds, and at most a day').optional(),
    background: z.boolean().optional(),
    head_lines: z.int().min(0).optional(),
    tail_lines: z.int().min(0).optional(),
    max_output_chars: z.int().min(1).optional(),
    outside_sandbox: z.boolean().optional(),
  }),

  async plan(args, { locate, workspace, shell, settings, placeCommand }) {
    const { command: line, background = false } = args;
    if (TO_NUL.test(line.replace(QUOTED, ''))) {
      throw new Error(
        'The shell is bash, where nul would become a file that Windows cannot delete. Use /dev/null.',
      );
    }
    const cwd = locate(args.cwd ?? '.');
    const { analyse } = await import('#main/shell/analysis/analyse.ts');
    const found = await analyse(line, { cwd: cwd.path, workspace, sluiceHome: shell.home, ...shell.own() });
    const { effects, sandboxed, parts } = await placeCommand(found, args.outside_sandbox ?? false);
    return {
      action: { verb: background ? 'Start' : 'Run', past: background ? 'Started' : 'Ran', subject: line },
      // Within the workspace, a rule for the command is all that it needs.
      effects: isInside(workspace, cwd.path) ? effects : [...effects, lists(cwd)],
      program: { sandboxed, background },
      shown: { kind: 'command', line, cwd: cwd.shown, sandboxed, background, parts } as const,
      cwd,
      timeout: args.timeout ?? settings.shell_timeout,
      excerpt: {
        maxChars: args.max_output_chars ?? Infinity,
        headLines: args.head_lines,
        tailLines: args.tail_lines,
      },
    };
  },

  prepare: prepareCommand,
  run: runCommand,
});
