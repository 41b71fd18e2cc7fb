// The one description of settings.json: its types, defaults, validation and documentation.
import { isAbsolute } from 'node:path';
import * as z from 'zod';
import type { Rule } from '#preload/policy.ts';
import { SEARCH_PROVIDERS } from '#preload/web.ts';
import { mcpServerName, mcpServerSchema } from './mcp-settings.ts';

const text = z.string().trim().min(1, 'must not be empty');
const names = z.array(text);
const seconds = z.number().positive().max(86_400);
const folder = z
  .string()
  .refine((path) => isAbsolute(path) || /^~($|[\\/])/.test(path), 'must be an absolute path');

/** Strict, because a misspelt `path` would turn a narrow allow rule into a wide one. */
export const ruleSchema = z
  .strictObject({
    action: z.enum(['allow', 'ask', 'deny']),
    tool: text.optional(),
    command: text.optional(),
    path: z.string().min(1, 'must not be empty').max(4096).optional(),
    host: text.optional(),
    workspace: folder.optional(),
    sandbox: z.boolean().optional(),
  })
  .refine(
    (rule) => [rule.command, rule.path, rule.host].filter(Boolean).length <= 1,
    'a rule names only one of command, path and host',
  )
  .refine(
    (rule) => rule.tool ?? rule.command ?? rule.path ?? rule.host,
    'a rule needs a tool, command, path or host (the tool "*" is every tool)',
  ) satisfies z.ZodType<Rule>;

const address = z.url({ protocol: /^https?$/, error: 'must be an http or https address' });

const provider = z.object({
  type: z.enum(['openai-compatible', 'openai', 'anthropic', 'google']).default('openai-compatible'),
  base_url: address.optional(),
  api_key: z.string().optional().describe('Moves to the secret store.'),
  context_window: z.int().positive().optional(),
  api: z.enum(['chat', 'responses']).optional(),
  reasoning: z.enum(['none', 'low', 'medium', 'high']).optional(),
});

const TOOL_SEARCH = 'must be true, false, auto, or auto:N with a percentage for N';

const searchService = z.object({
  base_url: address.optional(),
  max_results: z.int().min(1).max(20).default(5),
});

const searchProvider = searchService
  .extend({
    enabled: z.boolean().optional().describe('Unset, it is on once it has the key or address that it needs.'),
    api_key: z.string().optional().describe('Moves to the secret store.'),
  })
  .prefault({});

const web = z.object({
  provider: z.enum(['auto', ...SEARCH_PROVIDERS]).default('auto'),
  brave: searchProvider,
  tavily: searchProvider,
  serpapi: searchProvider,
  searxng: searchProvider,
  perplexity: searchProvider,
  duckduckgo: searchProvider,
  wikipedia: searchService.prefault({}),
});

const tools = z.object({
  permissions: z.record(z.string(), z.enum(['off', 'ask', 'full'])).default({}),
  rules: z.array(ruleSchema).default([]),
  trust_mode: z.enum(['workspace_only', 'prompt', 'trust_all']).default('workspace_only'),
  restrict_to_workspace: z.boolean().default(false),
  trusted_dirs: z.array(folder).default([]),
  cache: z.boolean().default(true),
  limit_results: z.boolean().default(true),
  enable_tool_search: z
    .union([z.boolean(), z.string().regex(/^auto(:(100|\d\d?))?$/, TOOL_SEARCH)], TOOL_SEARCH)
    .default(true),
  shell_timeout: seconds.default(60),
  shell_sandbox: z.enum(['off', 'prefer', 'require']).default('prefer'),
  no_sandbox_machines: names.default([]),
  shell_allowlist: names.default([]),
  allow_hosts: names.default([]),
  web: web.prefault({}),
  mcp_servers: z.record(mcpServerName, mcpServerSchema).default({}),
  plugins: z.record(z.string(), z.object({ enabled: z.boolean().default(false) })).default({}),
  executor: z
    .object({
      timeout: seconds.default(30),
      max_retries: z.int().min(0).max(10).default(2),
      retry_delay: z.number().min(0).max(60).default(0.5),
    })
    .prefault({}),
  guard: z
    .object({
      allowed_tools: names.optional(),
      denied_tools: names.optional(),
      max_tool_calls_per_turn: z.int().nonnegative().optional(),
    })
    .prefault({}),
});

export const settingsSchema = z.object({
  model: z
    .string()
    .regex(/^[\w-]+\/.+$/, 'must look like <provider name>/<model id>')
    .optional(),
  providers: z
    .record(z.string().regex(/^[\w-]+$/), provider, {
      error: (issue) =>
        issue.code === 'invalid_key' ? 'a name takes only letters, digits, _ and -' : undefined,
    })
    .default({}),
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  tools: tools.prefault({}),
});

export type Settings = z.output<typeof settingsSchema>;

/** The segments of a dotted key. A tool's name is one segment, though it may hold dots itself. */
export function keyPath(key: string): string[] {
  return /^(tools)\.(permissions)\.((?:mcp|plugin)__.+)$/s.exec(key)?.slice(1) ?? key.split('.');
}

/** The schema of one key, or undefined if there is no such setting. */
export function schemaAt(path: readonly string[]): z.ZodType | undefined {
  let schema: unknown = settingsSchema;
  for (const segment of path) {
    while (
      schema instanceof z.ZodDefault ||
      schema instanceof z.ZodPrefault ||
      schema instanceof z.ZodOptional
    )
      schema = schema.unwrap();
    if (schema instanceof z.ZodRecord) schema = schema.valueType;
    else if (schema instanceof z.ZodObject && Object.hasOwn(schema.shape, segment))
      schema = schema.shape[segment];
    else return undefined;
  }
  return schema as z.ZodType;
}

/** A value typed at a shell or put in a variable: plain text where the key takes text, and otherwise JSON. */
export function parseSettingValue(key: string, typed: string): unknown {
  if (!typed.startsWith('"') && schemaAt(keyPath(key))?.safeParse(typed).success) return typed;
  try {
    return JSON.parse(typed);
  } catch {
    return typed;
  }
}
