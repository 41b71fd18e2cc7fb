import { homedir } from 'node:os';
import { shorten } from '#main/common/words.ts';
import type { Definition } from '#main/store/pins.ts';
import { escapeGlob } from '#main/workspace/glob.ts';
import { isInside, show, withSlashes } from '#main/workspace/paths.ts';
import type { Rule } from '#preload/policy.ts';
import type { GrantOffer } from '#preload/prompts.ts';
import { writePattern } from './command-rules.ts';
// What "Always" can save for a call. Each candidate is tried against the call before it is offered.
import { NO_SANDBOX_HERE } from './concerns.ts';
import { decide, type Ruling } from './decide.ts';
import { isPath, targetOf, type Effect } from './effects.ts';
import type { Context, GatedTool, Policy } from './policy.ts';
import { compileRules, ruleSubject } from './rules.ts';

export interface Grant extends GrantOffer {
  /** The tool to set to Full. */
  full?: string;
  /** For the chat if the scope is `chat`, and otherwise for the settings file. */
  rules?: Rule[];
  folders?: string[];
  /** Accepts that this machine has no sandbox. */
  machine?: boolean;
  /** The outside tool as the user saw it. */
  pin?: Definition;
}

export interface AskingCall {
  tool: GatedTool;
  effects: readonly Effect[];
  ruling: Ruling;
  policy: Policy;
  context: Context;
  inChat: boolean;
}

const MAX_RULES = 8;
const MAX_PATTERN_LENGTH = 2000;
const MAX_PATTERNS_IN_LABEL = 2;

const distinct = <Item>(items: Item[]): Item[] => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];

const globFor = (path: string, workspace: string): string => escapeGlob(withSlashes(show(workspace, path)));

/** Rules for the very paths and hosts of the call. */
function exactRules({ tool, effects, context }: AskingCall): Rule[] {
  const allow = { action: 'allow', tool: tool.name } as const;
  return distinct(
    effects.flatMap((effect): Rule[] => {
      if (isPath(effect)) return [{ ...allow, path: globFor(effect.path, context.workspace) }];
      return effect.kind === 'host' ? [{ ...allow, host: targetOf(effect) }] : [];
    }),
  );
}

function* folderGrants({ tool, ruling, context }: AskingCall): Generator<Grant> {
  const folders = distinct(ruling.concerns.flatMap(({ folder }) => folder ?? []));
  // One key must not hand over the home folder or the disk.
  if (folders.length === 0 || folders.some((folder) => isInside(folder, homedir()))) return;
  const names = folders.join(' and ');
  yield {
    scope: 'target',
    label: `Always trust ${names}`,
    saves: `Adds ${names} to the trusted folders.`,
    folders,
  };
  yield {
    scope: 'target',
    label: `Always allow ${tool.name} in ${names}`,
    saves: `Adds ${names} to the trusted folders, and a rule that allows ${tool.name} there.`,
    folders,
    rules: folders.map((folder) => ({
      action: 'allow',
      tool: tool.name,
      path: `${globFor(folder, context.workspace)}/**`,
    })),
  };
}

/** For each part that still asks, the widest of its proposals that settles it. */
function commandRules(call: AskingCall): Rule[] {
  const rules: Rule[] = [];
  const commands = call.effects.filter((effect) => effect.kind === 'command');
  // Harmless parts come last: the rules for the others usually cover them.
  for (const effect of commands.toSorted((one, other) => Number(!!one.harmless) - Number(!!other.harmless))) {
    const settles = (...more: Rule[]): boolean =>
      covers({ rules: [...rules, ...more] }, { ...call, effects: [effect] });
    if (settles()) continue;
    const rule = effect.proposals
      .map(writePattern)
      .filter((command) => command.length <= MAX_PATTERN_LENGTH)
      .map((command): Rule => ({ action: 'allow', tool: call.tool.name, command }))
      .flatMap((inside) => [inside, { ...inside, sandbox: false }])
      .find((candidate) => settles(candidate));
    if (!rule || rules.length === MAX_RULES) return [];
    rules.push(rule);
  }
  return rules;
}

/** Never Full, nor the whole tool: one key must not hand over the whole shell. */
function* commandGrants(call: AskingCall): Generator<Grant> {
  const { effects, context, inChat } = call;
  const { workspace } = context;
  const forCommands = commandRules(call);
  const others = exactRules({
    ...call,
    effects: effects.filter((effect) => !covers({}, { ...call, effects: [effect] })),
  });
  const rules = [...forCommands, ...others];
  if (rules.length === 0) return;
  const subjects = rules.map(ruleSubject);
  const named = subjects
    .slice(0, MAX_PATTERNS_IN_LABEL)
    .map((subject) => `“${shorten(subject.replace(/\s+/g, ' '), 40)}”`);
  const more = subjects.length - named.length;
  const outside = rules.some(({ sandbox }) => sandbox === false) ? ' outside the sandbox' : '';
  const label = `Always allow ${more > 0 ? `${named.join(', ')} and ${more} more` : named.join(' and ')}${outside}`;
  const allows = `${subjects.map((subject) => `“${subject}”`).join(', ')}${outside}`;
  const saves = (where: string): string =>
    `Adds ${rules.length > 1 ? 'rules that allow' : 'a rule that allows'} ${allows}, in ${where}.`;
  yield {
    scope: 'target',
    label: `${label} here`,
    saves: saves('this workspace'),
    rules: rules.map((rule) => ({ ...rule, workspace })),
  };
  if (inChat) yield { scope: 'chat', label: `${label} in this chat`, saves: saves('this chat'), rules };
  // A relative path would mean another file in each workspace.
  if (others.length === 0)
    yield { scope: 'everywhere', label: `${label} everywhere`, saves: saves('every workspace'), rules };
}

function* machineGrants(call: AskingCall): Generator<Grant> {
  const saves = 'Stops asking about the missing sandbox on this machine.';
  yield { scope: 'target', label: 'Always run without a sandbox on this machine', saves, machine: true };
  if (covers({ machine: true }, call)) return;
  const policy = { ...call.policy, acceptsNoSandbox: true };
  for (const grant of candidates({
    ...call,
    policy,
    ruling: decide(call.tool, call.effects, policy, call.context),
  })) {
    if (grant.scope !== 'chat')
      yield {
        ...grant,
        label: `${grant.label}, with no sandbox`,
        saves: `${grant.saves} ${saves}`,
        machine: true,
      };
  }
}

/** In order of preference. */
function* candidates(call: AskingCall): Generator<Grant> {
  const { tool, effects, context, inChat } = call;
  if (call.ruling.concerns.some(({ key }) => key === NO_SANDBOX_HERE)) return yield* machineGrants(call);
  if (effects.some(({ kind }) => kind === 'command')) return yield* commandGrants(call);
  const { workspace } = context;
  const exact = exactRules(call);
  const targets = exact.map((rule) => ruleSubject(rule).replace(/\\(.)/g, '$1')).join(' and ');
  const fewEnough = exact.length > 0 && exact.length <= MAX_RULES;
  const wholeTool: Rule = { action: 'allow', tool: tool.name };

  // A project's own tool exists nowhere else.
  if (!tool.definition?.project) {
    yield {
      scope: 'everywhere',
      label: `Always allow ${tool.name}`,
      saves: `Sets ${tool.name} to Full, in every workspace.`,
      full: tool.name,
    };
  }
  yield* folderGrants(call);
  if (fewEnough) {
    const saves = `Adds a rule that allows ${tool.name} for ${targets}, in this workspace.`;
    const rules = exact.map((rule) => ({ ...rule, workspace }));
    yield { scope: 'target', label: `Always allow for ${targets}`, saves, rules };
  }
  yield {
    scope: 'workspace',
    label: 'Always allow in this workspace',
    saves: `Adds a rule that allows ${tool.name} in this workspace.`,
    rules: [{ ...wholeTool, workspace }],
  };
  if (!inChat) return;
  const label = 'Always allow in this chat';
  yield { scope: 'chat', label, saves: `Allows ${tool.name} in this chat.`, rules: [wholeTool] };
  if (fewEnough)
    yield { scope: 'chat', label, saves: `Allows ${tool.name} for ${targets}, in this chat.`, rules: exact };
}

function covers(
  grant: Pick<Grant, 'full' | 'rules' | 'folders' | 'machine'>,
  { tool, effects, policy, context }: AskingCall,
): boolean {
  const granted: Policy = {
    ...policy,
    permissions: { ...policy.permissions, ...(grant.full && { [grant.full]: 'full' }) },
    rules: [...policy.rules, ...compileRules(grant.rules ?? [], context.workspace)],
    acceptsNoSandbox: policy.acceptsNoSandbox || grant.machine === true,
    trusted_dirs: [...policy.trusted_dirs, ...(grant.folders ?? [])],
  };
  // Any grant pins the tool as it is now.
  return decide(tool, effects, granted, { ...context, drift: undefined }).verdict === 'allow';
}

/** At most one for each scope; the first is the default. `canSave` rules out those that would not stick. */
export function grantsFor(call: AskingCall, canSave: (grant: Grant) => boolean): Grant[] {
  const grants: Grant[] = [];
  for (const grant of candidates(call)) {
    if (!grants.some(({ scope }) => scope === grant.scope) && canSave(grant) && covers(grant, call))
      grants.push({ ...grant, pin: call.tool.definition });
  }
  return grants;
}

/** How a user who was not there to answer can allow the call next time. */
export function howToAllow(grants: readonly Grant[], { tool, context }: Omit<AskingCall, 'inChat'>): string {
  if (context.drift && tool.name.startsWith('mcp__'))
    return `To allow it, the user can review it in Settings > Tools, or run \`sluice mcp accept ${tool.definition?.source}\`.`;
  const narrow =
    grants.find(({ scope }) => scope === 'target') ?? grants.find(({ scope }) => scope === 'workspace');
  const full = grants.find((grant) => grant.full)?.full;
  const steps = [
    ...(narrow?.machine ? ['add this machine’s name to tools.no_sandbox_machines'] : []),
    ...(narrow?.folders ?? []).map((folder) => `run \`sluice trust ${folder}\``),
    ...(narrow?.rules ?? []).map((rule) => `add the rule ${JSON.stringify(rule)} to tools.rules`),
  ].join(' and ');
  const ways = [steps, full && `run \`sluice config set tools.permissions.${full} full\``].filter(Boolean);
  return ways.length > 0
    ? `To allow it, the user can ${ways.join(', or ')}.`
    : 'Only the user can allow it, in person.';
}
