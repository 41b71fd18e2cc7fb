// A generated git repository, the same on every machine.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { environment, KEPT, scratchFolder } from './scratch.ts';

/** In files. */
export const SIZES: Record<string, number | undefined> = { small: 500, medium: 24_000, large: 240_000 };

export const SAMPLE = { path: 'docs/sample.txt', lastLine: 'The end of the sample.' };
/** One file in a thousand has this extension. */
export const RARE_EXTENSION = 'proto';

const MEAN_BYTES = 8875;
const FILES_PER_FOLDER = 9;
const FILES_PER_PACKAGE = 600;
const MAX_DEPTH = 8;
const EXTENSIONS = 'ts ts ts ts tsx tsx test.ts js json md css'.split(' ');
const WORDS = `account buffer cache client config cursor event filter handler index item layout model order
  parser queue request result router schema session stream token value view worker`.split(/\s+/);

/** Park and Miller's generator: evenly between 0 and 1. */
function seeded(seed: number) {
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  return { random, pick: <Item>(items: Item[]) => items[Math.floor(random() * items.length)] };
}

function generate(root: string, files: number): string {
  const { random, pick } = seeded(20_240);
  const word = () => pick(WORDS);
  const line = () =>
    `  const ${word()} = await ${word()}.${word()}(${word()}, ${Math.floor(random() * 1000)});\n`;
  const corpus = Buffer.from(Array.from({ length: 50_000 }, line).join(''));

  const packages = Math.ceil(files / FILES_PER_PACKAGE);
  const folders = Array.from({ length: packages }, (_, index) => ['packages', `${word()}-${index}`]);
  while (folders.length < files / FILES_PER_FOLDER) {
    const parent = pick(folders);
    if (parent.length < MAX_DEPTH) folders.push([...parent, `${word()}-${folders.length}`]);
  }
  for (const folder of [['docs'], ...folders]) mkdirSync(join(root, ...folder), { recursive: true });
  for (const folder of [[], ...folders.slice(0, packages)]) {
    writeFileSync(join(root, ...folder, '.gitignore'), 'node_modules/\ndist/\ncoverage/\n*.log\n');
  }
  const sample = `${corpus.toString('utf8', 0, 4094 - SAMPLE.lastLine.length)}\n${SAMPLE.lastLine}\n`;
  writeFileSync(join(root, SAMPLE.path), sample);

  let bytes = 0;
  for (let index = packages + 2; index < files; index++) {
    // Log-normal, as in real projects: most files are small, and a few are very large.
    const normal = Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
    const size = Math.min(Math.ceil(MEAN_BYTES * Math.exp(1.2 * normal - 0.72)), corpus.length);
    const start = Math.floor(random() * (corpus.length - size));
    const name = `${word()}-${index}.${index % 1000 === 100 ? RARE_EXTENSION : pick(EXTENSIONS)}`;
    writeFileSync(join(root, ...pick(folders), name), corpus.subarray(start, start + size));
    bytes += size;
  }

  // No packing afterwards, which would run in the background of the first measurements.
  const settings = ['user.name=bench', 'user.email=bench@localhost', 'gc.auto=0', 'maintenance.auto=false'];
  const options = { cwd: root, env: environment(scratchFolder()) };
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'Generate'],
  ]) {
    execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], options);
  }
  return `${files.toLocaleString('en')} files in ${folders.length.toLocaleString('en')} folders, ${Math.round(bytes / 1e6)} MB`;
}

export function prepareProject(files: number): { path: string; description: string } {
  const path = join(KEPT, `project-${files}`);
  const finished = `${path}.txt`;
  if (!existsSync(finished) || !existsSync(path)) {
    console.error(`Generating ${path}`);
    for (const stale of [finished, path]) rmSync(stale, { recursive: true, force: true });
    writeFileSync(finished, generate(path, files));
  }
  return { path, description: readFileSync(finished, 'utf8') };
}
