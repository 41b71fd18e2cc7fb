// A server's list of tools, with whatever cannot be used left out.
import * as z from 'zod';
import { shorten, size } from '#main/common/words.ts';
import { compileName } from '#main/gate/rules.ts';
import type { McpToolSummary } from '#preload/mcp.ts';
import type { Configured } from './entry.ts';
import type { ServerLog } from './log.ts';

const MAX_DESCRIPTION_CHARS = 10_000;
const MAX_SCHEMA_CHARS = 256 * 1024;

export interface ListedTool extends McpToolSummary {
  inputSchema: unknown;
}

const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);

const listed = z.object({
  name: z.string().min(1),
  title: optional(z.string()),
  description: optional(z.string()),
  inputSchema: z.unknown().optional(),
  annotations: optional(z.looseObject({})),
  execution: optional(z.looseObject({})),
});

export const fullName = (server: string, tool: string): string => `mcp__${server}__${tool}`;

function isTooLarge(schema: unknown): boolean {
  try {
    return JSON.stringify(schema ?? {}, null, 1).length > MAX_SCHEMA_CHARS;
  } catch {
    return true;
  }
}

export function usableTools(
  items: unknown[],
  { name: server, entry }: Configured,
  log: ServerLog,
): ListedTool[] {
  const patterns = (entry.allowed_tools ?? []).map(compileName);
  const tools = new Map<string, ListedTool>();
  for (const item of items) {
    const { data: tool } = listed.safeParse(item);
    if (!tool) log.add('A tool was left out: it has no name.');
    if (!tool || tools.has(tool.name)) continue;
    const { name, inputSchema, annotations } = tool;
    if (patterns.length > 0 && !patterns.some((allows) => allows(fullName(server, name)))) continue;
    const problem =
      tool.execution?.taskSupport === 'required'
        ? 'it runs only as an MCP task'
        : isTooLarge(inputSchema) && `its schema is over ${size(MAX_SCHEMA_CHARS)}`;
    if (problem) {
      log.add(`${JSON.stringify(name)} was left out: ${problem}.`);
      continue;
    }
    const description = shorten(log.redact(tool.description ?? tool.title ?? ''), MAX_DESCRIPTION_CHARS);
    const hint = annotations?.readOnlyHint === true ? 'read-only' : undefined;
    tools.set(name, { name, description, inputSchema, hint });
  }
  if (patterns.length > 0 && tools.size === 0)
    log.add(`allowed_tools matches no tool. It takes full names, such as ${fullName(server, 'read_*')}.`);
  return [...tools.values()];
}
