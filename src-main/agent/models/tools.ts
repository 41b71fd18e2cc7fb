// Tools on the wire: under names and schemas that providers take, and never at the cost of the whole request.
import type { LanguageModelV4FunctionTool } from '@ai-sdk/provider';
import { shorten } from '#main/common/words.ts';
import { argumentAlias, toolAlias } from '#main/gate/aliases.ts';
import { isOutsideName } from '#main/gate/outside.ts';
import { isJsonObject } from '#main/store/settings-text.ts';
import { ModelError } from './failures.ts';
import type { ModelReply, ModelRequest, ReplyPart, ToolSchema } from './model.ts';
import { portableSchema } from './portable-schema.ts';
import { argumentsOf, fingerprint } from './prompt.ts';

const MAX_DESCRIPTION_CHARS = 4000;

const ABOUT_TOOLS = /tool|function|schema|grammar|defer_loading/i;
const PLACE_IN_LIST = /(?:tools|function_?declarations)[.[](\d+)(?!.*function_?declarations)/i;

export function toWireTool({ name, description, parameters }: ToolSchema): LanguageModelV4FunctionTool {
  return {
    type: 'function',
    name: toolAlias(name),
    description: shorten(description, MAX_DESCRIPTION_CHARS),
    inputSchema: isOutsideName(name) ? portableSchema(parameters) : parameters,
  };
}

/** From the aliases in a call back to the real names, which are all that the gate knows. */
export function withRealNames(part: ReplyPart, { tools, messages }: ModelRequest): ReplyPart {
  if (part.type !== 'call' || !isOutsideName(part.tool)) return part;
  const tool = tools.find(({ name }) => toolAlias(name) === part.tool);
  if (!tool) {
    const earlier = messages
      .flatMap((message) => (message.role === 'assistant' ? message.parts : []))
      .flatMap((other) => (other.type === 'call' ? other.tool : []));
    return { ...part, tool: earlier.find((name) => toolAlias(name) === part.tool) ?? part.tool };
  }
  const { properties } = tool.parameters;
  const realNames = new Map(
    Object.keys(isJsonObject(properties) ? properties : {}).map((name) => [argumentAlias(name), name]),
  );
  const given = Object.entries(argumentsOf(part.args));
  const real = given.map(([name, value]) => [realNames.get(name) ?? name, value]);
  const renamed = real.some(([name], index) => name !== given[index]?.[0]);
  return { ...part, tool: tool.name, args: renamed ? JSON.stringify(Object.fromEntries(real)) : part.args };
}

/** By model and tool definition, for as long as Sluice runs: true if taken, or else why it was not. */
const verdicts = new Map<string, true | string>();
const identities = new WeakMap<ToolSchema, string>();

function keyOf(model: string, tool: ToolSchema): string {
  if (!identities.has(tool)) identities.set(tool, fingerprint(tool.name, tool.description, tool.parameters));
  return model + identities.get(tool);
}

const mayBeAboutTools = (error: unknown): error is ModelError =>
  error instanceof ModelError && error.mayBeContent && ABOUT_TOOLS.test(error.message);

/** The tool that a complaint points at, or else all those that the model has yet to take. */
function suspects(complaint: string, sent: readonly ToolSchema[], model: string): ToolSchema[] {
  const words = new Set(complaint.match(/[\w-]+/g));
  const accused =
    sent.find(({ name }) => isOutsideName(name) && words.has(toolAlias(name))) ??
    sent[Number(PLACE_IN_LIST.exec(complaint)?.[1])];
  const untried = sent.filter((tool) => !verdicts.has(keyOf(model, tool)));
  return (accused ? [accused] : untried).filter(({ name }) => isOutsideName(name));
}

/** Sends again without the outside tools that a provider objects to. They are blamed only once that has worked. */
export async function withToolsIfTaken(
  model: string,
  tools: readonly ToolSchema[],
  send: (tools: readonly ToolSchema[]) => Promise<ModelReply>,
): Promise<ModelReply> {
  const refused = new Map<ToolSchema, string>();
  for (const tool of tools) {
    const verdict = verdicts.get(keyOf(model, tool));
    if (typeof verdict === 'string') refused.set(tool, verdict);
  }
  for (;;) {
    const sent = tools.filter((tool) => !refused.has(tool));
    try {
      const reply = await send(sent);
      for (const tool of tools) verdicts.set(keyOf(model, tool), refused.get(tool) ?? true);
      const leftOut = Array.from(refused, ([{ name }, reason]) => ({ name, reason }));
      return leftOut.length > 0 ? { ...reply, leftOut } : reply;
    } catch (error) {
      if (!mayBeAboutTools(error)) throw error;
      const blamed = suspects(error.message, sent, model);
      if (blamed.length === 0) throw error;
      for (const tool of blamed) refused.set(tool, error.message);
    }
  }
}
