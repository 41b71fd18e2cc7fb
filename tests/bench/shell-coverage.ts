// How much of a corpus of command lines is fully analysed. Takes a file with a command on each line; runs none.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { decide } from '#main/gate/decide.ts';
import { buildPolicy, type Context } from '#main/gate/policy.ts';
import { analyse } from '#main/shell/analysis/analyse.ts';
import { validate } from '#main/store/settings-text.ts';

const { values, positionals } = parseArgs({ options: { list: { type: 'boolean' } }, allowPositionals: true });
if (positionals.length !== 1) throw new Error('Usage: shell-coverage.ts FILE [--list]');
const lines = readFileSync(positionals[0], 'utf8').split('\n').filter(Boolean);

const [workspace, home] = [join(homedir(), 'project'), join(homedir(), '.sluice')];
const surroundings = { cwd: workspace, workspace, sluiceHome: home, ownPids: [process.pid], ownPorts: [] };
const policy = buildPolicy({ values: validate({}), problems: [] }, workspace);
const context: Context = {
  workspace,
  home,
  artifacts: join(home, 'workspace'),
  mode: 'build',
  callsThisTurn: 1,
  untrusted: false,
};

const loadStarted = performance.now();
await analyse('true', surroundings);
const loadMs = performance.now() - loadStarted;

const times: number[] = [];
const totals = { analysed: 0, blocked: 0, allow: 0, ask: 0, deny: 0 };
for (const line of lines) {
  const started = performance.now();
  const parts = await analyse(line, surroundings);
  const effects = parts.map((part) => ({ kind: 'command' as const, ...part, sandboxed: true }));
  const { verdict, reason } = decide({ name: 'execute_command', level: 'full' }, effects, policy, context);
  times.push(performance.now() - started);
  totals[verdict]++;
  if (!parts.some(({ opaque }) => opaque)) totals.analysed++;
  if (parts.some(({ blocked }) => blocked)) totals.blocked++;
  if (values.list && verdict !== 'allow') console.log(`${verdict}\t${line}\n\t${reason}`);
}

times.sort((one, other) => one - other);
const share = (amount: number): string => `${amount} (${((100 * amount) / lines.length).toFixed(1)}%)`;
const time = (rank: number): string => `${times[Math.floor(rank * (times.length - 1))].toFixed(2)} ms`;
console.log(`Lines decided   ${lines.length}
Fully analysed  ${share(totals.analysed)}
Blocked         ${share(totals.blocked)}
On Full         ${totals.allow} allowed, ${totals.ask} ask, ${totals.deny} refused
Time a line     median ${time(0.5)}, 99th percentile ${time(0.99)}, slowest ${time(1)}
First use       ${loadMs.toFixed(0)} ms`);
