// The schema of `tools.mcp_servers`.
import * as z from 'zod';

const text = z.string().trim().min(1, 'must not be empty');
/** People write ports and switches without quotes. */
const scalar = z.union([z.string(), z.number(), z.boolean()], 'must be text');
const address = z.url({ protocol: /^https?$/, error: 'must be an http or https address' });

/** `__` is what parts a server's name from its tool's. */
export const mcpServerName = z
  .string()
  .regex(
    /^(?!.*__)[a-z\d]([\w-]{0,62}[a-z\d])?$/i,
    'a name takes up to 64 letters and digits, with - or a single _ between',
  );

export const mcpServerSchema = z.object({
  command: text.optional(),
  args: z.array(scalar).optional(),
  env: z.record(z.string(), scalar).optional(),
  env_file: text.optional(),
  cwd: text.optional(),
  url: text.regex(/^(https?:\/\/|\$\{)/i, 'must be an http or https address').optional(),
  headers: z.record(z.string(), scalar).optional(),
  type: z.enum(['stdio', 'http', 'streamable-http', 'sse']).optional(),
  timeout: z.number().positive().max(86_400).optional(),
  enabled: z.boolean().optional(),
  allowed_tools: z.array(text).optional(),
  preset: z.literal('github').optional(),
  oauth: z
    .object({
      client_id: text.optional(),
      client_secret: text.optional(),
      auth_url: address.optional(),
      token_url: address.optional(),
      device_url: address.optional(),
      scopes: z.union([z.array(text), z.string()]).optional(),
      redirect_port: z.int().min(0).max(65_535).optional(),
    })
    .optional(),
});

export type McpEntry = z.output<typeof mcpServerSchema>;

/** What is wrong with a server's name or keys, if anything. */
export function mcpServerProblem(name: string, entry: unknown): string | undefined {
  const [issue] =
    (mcpServerName.safeParse(name).error ?? mcpServerSchema.safeParse(entry).error)?.issues ?? [];
  return issue && [issue.path.join('.'), issue.message].filter(Boolean).join(': ');
}
