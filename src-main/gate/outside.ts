// Tools that an MCP server or a plugin carries out. They take the same road as Sluice's own.
import * as z from 'zod';
import { sortedJson } from '#main/common/digest.ts';
import { messageOf } from '#main/common/errors.ts';
import { firstLine } from '#main/common/words.ts';
import { isJsonObject, type Json } from '#main/store/settings-text.ts';
import { defineTool, type Result, type RunContext, type Tool } from './tool.ts';

export interface OutsideTool {
  /** Its real identity, whatever a provider accepts: `mcp__<server>__<tool>` or `plugin__<tool>`. */
  name: string;
  /** The server or the plugin. */
  group: string;
  description: string;
  /** JSON Schema, as its author gave it. It may be anything. */
  inputSchema: unknown;
  /** What it says of itself, such as "read-only". Shown, and never trusted. */
  hint?: string;
  /** The only workspace in which it exists. */
  workspace?: string;
  /** The project whose own file names its server. Grants made elsewhere do not carry over to it. */
  project?: string;
  /** Limits its own time, and throws to fail. What it returns or throws reaches the model as untrusted. */
  call(args: Json, context: RunContext): Promise<Result>;
}

export const isOutsideName = (name: string): boolean => /^(mcp|plugin)__./s.test(name);

/** One argument after another, whole, with text as it reads rather than as JSON escapes it. */
function showArguments(args: Json): string {
  const lines = Object.entries(args).map(([name, value]) => {
    const label = /^[\w.-]+$/.test(name) ? name : JSON.stringify(name);
    const text = typeof value === 'string' && value !== '' ? value : JSON.stringify(value, null, 2);
    // The indent keeps a line of one value from passing for another argument.
    return text.includes('\n') ? `${label}:\n${text.replace(/^/gm, '  ')}` : `${label}: ${text}`;
  });
  return lines.join('\n') || 'No arguments.';
}

export function defineOutsideTool(outside: OutsideTool): Tool {
  const { name, group, description, hint, workspace, project = '' } = outside;
  const inputSchema = isJsonObject(outside.inputSchema) ? outside.inputSchema : {};
  const takesFullResult = isJsonObject(inputSchema.properties) && 'full_result' in inputSchema.properties;
  const text = `${description}\n\n${sortedJson(inputSchema, 2)}\n`;
  return defineTool({
    name,
    category: name.startsWith('plugin__') ? 'Plugins' : 'MCP',
    group,
    hint,
    workspace,
    definition: { tool: name, source: group, project, text },
    description,
    level: 'ask',
    longResult: !takesFullResult,
    ownTimeout: true,
    inputSchema,
    schema: z.looseObject({}),

    plan(given) {
      const { full_result: _, ...rest } = given;
      const subject = firstLine(name, 200);
      return {
        action: { verb: 'Call', past: 'Called', subject },
        effects: [{ kind: 'outside', tool: name }],
        args: takesFullResult ? given : rest,
      };
    },

    prepare: ({ args }) => ({
      preview: { kind: 'text', text: showArguments(args) },
      // A tool that is redefined while the user reads is not the one that they allowed.
      basis: Buffer.from(project + text),
    }),

    async run({ args }, context) {
      try {
        return { untrustedSource: name, ...(await outside.call(args, context)) };
      } catch (error) {
        context.signal.throwIfAborted();
        const output = messageOf(error);
        return { output, cutOff: output, untrustedSource: name, notice: 'The call failed.' };
      }
    },
  });
}
