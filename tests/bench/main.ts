// `npm run bench`. docs/performance.md has the method.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { measureDecide } from './decide.ts';
import { measureLaunch, measureMemory } from './launch.ts';
import { prepareProject, SIZES } from './project.ts';
import { printTable, type Figure, type Run } from './report.ts';
import { measureLongChat, measureStep, measureTokens, STEPS } from './steps.ts';
import { measureToolSearch } from './tool-search.ts';
import { measureTools } from './tools.ts';

const ROWS: Record<string, (run: Run) => Promise<Figure[]>> = {
  ...Object.fromEntries(
    Object.entries(STEPS).map(([name, step]) => [name, (run: Run) => measureStep(step, run)]),
  ),
  tools: measureTools,
  'long-chat': measureLongChat,
  tokens: measureTokens,
  'tool-search': () => measureToolSearch('held-out'),
  'tool-search-tuning': () => measureToolSearch('tuning'),
  launch: measureLaunch,
  memory: measureMemory,
  decide: measureDecide,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { size: { type: 'string', default: 'medium' }, samples: { type: 'string', default: '15' } },
});
const rows = positionals.length > 0 ? positionals : Object.keys(ROWS);
const [files, samples] = [SIZES[values.size], Number(values.samples)];
if (!files || !Number.isInteger(samples) || samples < 1 || !rows.every((row) => row in ROWS)) {
  const options = `[--size ${Object.keys(SIZES).join('|')}] [--samples N]`;
  console.error(`Usage: npm run bench -- [${Object.keys(ROWS).join(' ')}] ${options}`);
  process.exit(2);
}

const project = prepareProject(files);
const figures: Figure[] = [];
for (const row of rows) {
  console.error(`Measuring ${row}`);
  figures.push(...(await ROWS[row]({ project: project.path, samples })));
}
const machine = `${cpus().length} × ${cpus()[0].model}, ${process.platform}, Electron ${process.versions.electron}`;
console.log(`\n${project.description}. Medians of ${samples}. ${machine}.\n`);
printTable(figures);
