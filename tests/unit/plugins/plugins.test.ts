import { cpSync, existsSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { REPOSITORY, setUpCli } from '#tests/support/cli.ts';
import { startCore } from '#tests/support/core.ts';
import { writeTree } from '#tests/support/folders.ts';

const TOOL = 'plugin__probe';

/** A process that has ended, reaped or not, has no command line. */
function isAlive(pid: number) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`).length > 0;
  } catch {
    return false;
  }
}

/** `body` is that of `run`. The module notes its pid when it loads, and `helper()` starts a stubborn child. */
function install(home: string, body: string, manifest = {}) {
  const folder = join(home, 'plugins', 'probe');
  writeTree(folder, {
    'plugin.json': JSON.stringify({ version: '1.0.0', description: 'A probe.', ...manifest }),
    'index.mjs': `
      import { spawn } from 'node:child_process';
      import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
      import { defineTool } from 'sluice/plugin';
      const note = (pid) => appendFileSync('pids', pid + '\\n');
      const helper = () => note(spawn('sh', ['-c', 'trap "" TERM; sleep 600'], { stdio: 'ignore' }).pid);
      note(process.pid);
      export default defineTool({ async run(args, context) { ${body} } });`,
  });
  const file = join(folder, 'pids');
  const pids = () =>
    existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean).map(Number) : [];
  return { folder, pids, alive: () => pids().filter(isAlive) };
}

async function startPlugin(body: string, manifest = {}) {
  const core = startCore({ tools: { permissions: { [TOOL]: 'full' }, executor: { retry_delay: 0 } } });
  const plugin = install(core.home, body, manifest);
  await core.plugins.setEnabled('probe', true);
  return { ...core, ...plugin };
}

test('nothing of a plugin runs until it is enabled, called and allowed', async () => {
  const core = startCore();
  const { pids, alive } = install(core.home, 'return { got: args, in: context.workspace };');
  expect(core.plugins.list()).toMatchObject([{ name: 'probe', enabled: false, version: '1.0.0' }]);
  expect((await core.call(TOOL)).output).toContain('There is no tool');
  await core.plugins.setEnabled('probe', true);
  const pending = core.call(TOOL, { a: 1 });
  const approval = await core.nextApproval();
  expect(pids()).toEqual([]);
  await approval.answer({ choice: 'always', scope: 'everywhere' });
  expect((await pending).output).toContain(JSON.stringify({ got: { a: 1 }, in: core.workspace }, null, 2));
  await core.call(TOOL);
  expect(alive()).toHaveLength(1);
  await core.plugins.setEnabled('probe', false);
  expect(core.gate.registry.find(TOOL)).toBeUndefined();
  await expect.poll(alive).toEqual([]);
});

test('its environment holds no secret, whatever the name', async () => {
  vi.stubEnv('INNOCENT_NAME', 'hunter2');
  const { output } = await (await startPlugin('return process.env;')).call(TOOL);
  vi.unstubAllEnvs();
  expect(output).toContain('"PATH"');
  expect(output).not.toContain('hunter2');
});

test('an error is a result, and an edit of the module counts from the next call on', async () => {
  const s = await startPlugin('throw new Error("No such town.");', { safe_to_retry: true });
  expect(await s.call(TOOL)).toMatchObject({ status: 'error', reason: 'No such town.' });
  writeFileSync(join(s.folder, 'index.mjs'), 'export const run = 1;');
  utimesSync(join(s.folder, 'index.mjs'), 1, 1);
  expect((await s.call(TOOL)).reason).toContain('export default defineTool');
  expect(s.pids()).toHaveLength(1);
});

test.for([
  ['return args.a.b;', /reading 'b'.*\n +at .*index\.mjs:\d+/],
  ['throw { code: 4 };', /code: 4/],
  ['throw new Error("No answer", { cause: new Error("Line busy") });', /No answer\nCause: Line busy/],
  ['return (;', /index\.mjs could not be loaded: Unexpected token/],
] as const)('the author of `%s` is told what went wrong', async ([body, told]) => {
  expect((await (await startPlugin(body)).call(TOOL)).output).toMatch(told);
});

test('a module that could not be loaded is tried afresh once what it imports is mended', async () => {
  const s = await startPlugin('');
  writeTree(s.folder, {
    'index.mjs': 'export { default } from "./tool.mjs";',
    'tool.mjs': 'export default {',
  });
  expect((await s.call(TOOL)).status).toBe('error');
  writeTree(s.folder, { 'tool.mjs': 'export default { run: () => "mended" };' });
  expect((await s.call(TOOL)).output).toContain('mended');
});

test('a CommonJS module works, and so does a schema that leaves out its type', async () => {
  const s = await startPlugin('', { main: 'tool.cjs', schema: { required: ['n'] } });
  writeTree(s.folder, {
    'tool.cjs':
      'module.exports = require("sluice/plugin").defineTool({ run: ({ n }) => `twice is ${n * 2}` });',
  });
  expect((await s.call(TOOL, { n: 21 })).output).toContain('twice is 42');
  expect((await s.call(TOOL)).output).toContain('n: missing');
});

test.for([false, true])(
  'after a crash, safe_to_retry: %s decides whether the call runs again',
  async (safe) => {
    const crashOnce = `if (existsSync('crashed')) return 'fine';
    writeFileSync('crashed', ''); helper(); console.error('Out of luck'); process.exit(7);`;
    const s = await startPlugin(crashOnce, { safe_to_retry: safe });
    expect((await s.call(TOOL)).output).toMatch(safe ? 'fine' : /exit status 7[^]*Out of luck/);
    expect((await s.call(TOOL)).output).toContain('fine');
    expect(s.alive()).toEqual(s.pids().slice(2));
  },
);

test('one that spins is ended at its timeout, with what it started, and the next call works', async () => {
  const s = await startPlugin('if (args.spin) { helper(); for (;;); } return "fine";', { timeout: 3 });
  expect((await s.call(TOOL, { spin: true })).reason).toContain('stopped after 3 seconds');
  expect((await s.call(TOOL)).status).toBe('ok');
  expect(s.alive()).toEqual(s.pids().slice(2));
});

test('Stop reaches its signal, and closing leaves no process', async () => {
  const s = await startPlugin(`helper();
    context.signal.addEventListener('abort', () => writeFileSync('told', ''));
    context.progress('Waiting');
    await new Promise(() => {});`);
  const stop = new AbortController();
  const onChange = ({ live }: { live?: string }) => live === 'Waiting' && stop.abort();
  expect((await s.call(TOOL, {}, { signal: stop.signal, onChange })).status).toBe('cancelled');
  await s.plugins.close();
  expect(existsSync(join(s.folder, 'told'))).toBe(true);
  expect([s.pids().length, s.alive()]).toEqual([2, []]);
});

test.for([
  [{ timout: 5 }, 'timout'],
  [{ version: undefined }, 'version: missing'],
  [{ main: '../other/index.mjs' }, 'main: must be inside'],
  [{ schema: { type: 'string' } }, 'schema.type'],
] as const)('the manifest %j is reported, and cannot be enabled', async ([manifest, problem]) => {
  const core = startCore();
  install(core.home, '', manifest);
  expect(core.plugins.list()[0].problem).toContain(problem);
  await expect(core.plugins.setEnabled('probe', true)).rejects.toThrow(problem);
});

test('the example works from the built command line', async () => {
  const cli = setUpCli();
  cpSync(join(REPOSITORY, 'examples', 'plugins'), join(cli.home, 'plugins'), { recursive: true });
  expect((await cli.run(['plugins', 'list'])).stdout).toMatch(/word_count +1\.0\.0 +disabled/);
  expect((await cli.run(['plugins', 'enable', 'wordcount'])).code).toBe(2);
  expect((await cli.run(['plugins', 'enable', 'word_count'])).code).toBe(0);
  const call = ['tools', 'call', 'plugin__word_count', '--args', '{"text":"to be or not to be","top":1}'];
  expect((await cli.run(call)).code).toBe(3);
  expect((await cli.run([...call, '--yes'])).stdout).toContain('6 words\nto: 2\n');
});

test('a plugin that spins does not outlive a Sluice that is killed', async () => {
  const cli = setUpCli({ tools: { plugins: { probe: { enabled: true } } } });
  const { pids, alive } = install(cli.home, 'helper(); for (;;);');
  const { killGroup } = cli.start(['tools', 'call', TOOL, '--yes']);
  await expect.poll(pids).toHaveLength(2);
  killGroup('SIGKILL');
  await expect.poll(alive).toEqual([]);
});
