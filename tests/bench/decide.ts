// The pure decision under many rules, against the cheapest thing that a tool does.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decide } from '#main/gate/decide.ts';
import { reads } from '#main/gate/effects.ts';
import { buildPolicy, type Context } from '#main/gate/policy.ts';
import { validate } from '#main/store/settings-text.ts';
import { locate } from '#main/workspace/locate.ts';
import type { Rule } from '#preload/policy.ts';
import { SAMPLE } from './project.ts';
import { median, type Figure, type Run } from './report.ts';
import { scratchFolder } from './scratch.ts';

const RULES = 1000;
const CALLS_PER_SAMPLE = 200;

/** They name no tool, so none can be passed over, and none matches the call. */
const KINDS: ((index: number) => Rule)[] = [
  (index) => ({ action: 'allow', path: `packages/name-${index}/**` }),
  (index) => ({ action: 'allow', path: `docs/name-${index}.md` }),
  (index) => ({ action: 'ask', path: `config-${index}/*.json` }),
  (index) => ({ action: 'deny', path: `*.secret${index}` }),
  (index) => ({ action: 'allow', command: `npm run task-${index} *` }),
];

async function microsecondsEach(task: () => unknown): Promise<number> {
  const started = performance.now();
  for (let call = 0; call < CALLS_PER_SAMPLE; call++) await task();
  return ((performance.now() - started) * 1000) / CALLS_PER_SAMPLE;
}

export async function measureDecide({ project, samples }: Run): Promise<Figure[]> {
  const rules = Array.from({ length: RULES - 1 }, (_, index) => KINDS[index % KINDS.length](index));
  rules.push({ action: 'allow', path: SAMPLE.path });
  const policy = buildPolicy({ values: validate({ tools: { rules } }), problems: [] }, project);
  const context: Context = {
    workspace: project,
    home: scratchFolder(),
    mode: 'build',
    callsThisTurn: 1,
    untrusted: false,
  };
  const location = locate(project, SAMPLE.path);
  const decideOnce = () => decide({ name: 'read_file', level: 'ask' }, [reads(location)], policy, context);
  assert.deepEqual(decideOnce().rule, rules.at(-1));

  const [deciding, reading]: number[][] = [[], []];
  for (let sample = 0; sample < samples; sample++) {
    deciding.push(await microsecondsEach(decideOnce));
    reading.push(await microsecondsEach(() => readFile(join(project, SAMPLE.path))));
  }
  const references = { readFile: median(reading) };
  const target = { most: 1, of: 'readFile' };
  return [{ title: 'Decide with 1,000 rules', unit: 'µs', value: median(deciding), references, target }];
}
