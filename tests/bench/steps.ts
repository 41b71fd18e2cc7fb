// The rows that need a model: a tool step, a step late in a chat, and the size of the first request.
import { setTimeout } from 'node:timers/promises';
import { encode } from 'gpt-tokenizer';
import { messageOf } from '#main/common/errors.ts';
import { bareLoop, bareRipgrep, pi, sluiceCli, sluiceWindow, sluiceWithServers } from './agents.ts';
import { SERVER_NAMES } from './mcp-servers.ts';
import { RARE_EXTENSION, SAMPLE } from './project.ts';
import { median, type Figure, type Run } from './report.ts';
import { startSession, type Agent, type Session } from './session.ts';

interface Step {
  title: string;
  /** What Sluice and pi call the tool. */
  tools: [sluice: string, pi: string];
  args: () => object;
  /** In every result, so that a quick failure cannot pass for speed. */
  expect: RegExp;
  target: Figure['target'];
  bare?: 'bare loop' | 'ripgrep';
}

let writes = 0;

/** Each search is a new one, or the cache would answer it. */
let searches = 0;

// prettier-ignore
export const STEPS = {
  read: {
    title: 'Read 4 KB',
    tools: ['read_file', 'read'],
    args: () => ({ path: SAMPLE.path }),
    expect: new RegExp(SAMPLE.lastLine),
    target: { most: 0.8, of: 'pi' },
    bare: 'bare loop',
  },
  write: {
    title: 'Write a small file',
    tools: ['write_file', 'write'],
    args: () => ({ path: 'docs/note.txt', content: `Note ${process.pid}.${++writes}\n` }),
    expect: /^(Created|Changed|Wrote|Successfully wrote) /,
    target: { most: 1, of: 'pi' },
    bare: 'bare loop',
  },
  run: {
    title: 'Run `true`',
    tools: ['execute_command', 'bash'],
    args: () => ({ command: 'true' }),
    expect: /Exit code 0 \(sandboxed\)|^\(no output\)/,
    target: { most: 2, of: 'pi' },
  },
  find: {
    title: 'Find files by glob',
    tools: ['find_files', 'find'],
    args: () => ({ pattern: `**/*.${RARE_EXTENSION}` }),
    expect: new RegExp(`^packages/.*\\.${RARE_EXTENSION}$`, 'm'),
    target: { most: 0.5, of: 'pi' },
  },
  search: {
    title: 'Search, no match',
    tools: ['grep', 'grep'],
    args: () => ({ pattern: `nowhereToBeFound${searches++}` }),
    expect: /^No matches/,
    target: { most: 1.1, of: 'ripgrep' },
    bare: 'ripgrep',
  },
} satisfies Record<string, Step>;

/** Lets what one step left running, such as a repaint, end before the next program's step starts. */
const REST_MS = 150;
const LATE_TURN = 200;
const FRONT_ENDS = { CLI: sluiceCli, window: sluiceWindow };

interface Contender {
  name: string;
  tool: string;
  start: () => Promise<Session>;
  /** Steps taken before the measured ones. */
  lead: number;
  /** Left out, with a message, if it does not work here. */
  optional: boolean;
}

function contender(name: string, agent: Agent, step: Step, { project }: Run, lead = 1): Contender {
  const tool = step.tools[agent === pi ? 1 : 0];
  return { name, tool, start: () => startSession(agent, project, tool), lead, optional: agent === pi };
}

/** The contenders take their steps in rotation, so that a noisy moment falls on all alike. */
async function race(step: Step, contenders: Contender[], samples: number) {
  const sessions: Session[] = [];
  const runners: { name: string; first: number; times: number[]; take: () => Promise<number> }[] = [];
  try {
    for (const { name, tool, start, lead, optional } of contenders) {
      try {
        const session = await start();
        sessions.push(session);
        const take = async () => {
          const { ms, result } = await session.step({ tool, args: step.args() });
          if (!step.expect.test(result)) throw new Error(`${name} answered: ${result.slice(0, 300)}`);
          return ms;
        };
        runners.push({ name, first: await take(), times: [], take });
        for (let taken = 1; taken < lead; taken++) await take();
      } catch (error) {
        if (!optional) throw error;
        console.error(`Skipping ${name}. ${messageOf(error)}`);
      }
    }
    for (let sample = 0; sample < samples; sample++) {
      for (const { times, take } of runners) times.push(await setTimeout(REST_MS).then(take));
    }
  } finally {
    await Promise.all(sessions.map((session) => session.end()));
  }
  return {
    firsts: Object.fromEntries(runners.map(({ name, first }) => [name, first])),
    medians: Object.fromEntries(runners.map(({ name, times }) => [name, median(times)])),
  };
}

export async function measureStep(step: Step, run: Run): Promise<Figure[]> {
  const agents = { ...FRONT_ENDS, pi, ...(step.bare === 'bare loop' && { 'bare loop': bareLoop }) };
  const contenders = Object.entries(agents).map(([name, agent]) => contender(name, agent, step, run));
  if (step.bare === 'ripgrep') {
    contenders.push({ ...contenders[0], name: 'ripgrep', start: async () => bareRipgrep(run.project) });
  }
  const { firsts, medians } = await race(step, contenders, run.samples);
  const references = Object.fromEntries(Object.entries(medians).filter(([name]) => !(name in FRONT_ENDS)));
  return Object.keys(FRONT_ENDS).map((name) => ({
    title: `${step.title}, ${name}`,
    unit: 'ms',
    value: medians[name],
    first: firsts[name],
    references,
    target: step.target,
  }));
}

export async function measureLongChat(run: Run): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [name, agent] of Object.entries(FRONT_ENDS)) {
    const contenders = [
      contender('late', agent, STEPS.read, run, LATE_TURN - 1),
      contender(`bare loop at ${LATE_TURN}`, bareLoop, STEPS.read, run, LATE_TURN - 1),
      contender('turn 2', agent, STEPS.read, run),
    ];
    const { late: value, ...references } = (await race(STEPS.read, contenders, run.samples)).medians;
    const title = `Read 4 KB at turn ${LATE_TURN}, ${name}`;
    figures.push({ title, unit: 'ms', value, references, target: { most: 2, of: 'turn 2' } });
  }
  return figures;
}

export async function measureTokens({ project }: Run): Promise<Figure[]> {
  async function tokensOf(agent: Agent, tool: string) {
    const session = await startSession(agent, project, tool);
    await session.end();
    const { messages, tools } = session.firstRequest;
    return encode(JSON.stringify({ messages, tools })).length;
  }
  const references: Figure['references'] = {};
  try {
    references.pi = await tokensOf(pi, 'read');
  } catch (error) {
    console.error(`Skipping pi. ${messageOf(error)}`);
  }
  const row = { unit: 'tokens', references, target: { most: 1300 } };
  const crowded = sluiceWithServers(SERVER_NAMES.slice(0, 20), 25);
  return [
    { ...row, title: 'First request', value: await tokensOf(sluiceCli, 'read_file') },
    {
      ...row,
      title: 'First request, 500 MCP tools on 20 servers',
      value: await tokensOf(crowded, 'read_file'),
    },
  ];
}
