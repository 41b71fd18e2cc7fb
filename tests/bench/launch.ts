// The window's launch and idle memory, against an Electron app that does nothing.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { saveMessage } from '#main/agent/history.ts';
import { newId } from '#main/common/ids.ts';
import { openStore } from '#main/store/store.ts';
import { startModelServer } from '#tests/support/model-server.ts';
import { openWindow, sluiceHome } from './agents.ts';
import { median, type Figure, type Run } from './report.ts';
import { REPOSITORY, scratchFolder } from './scratch.ts';

const CHATS = 1000;
const EXCHANGES_PER_CHAT = 5;
const IDLE_MS = 5000;
const MEMORY_SAMPLES = 3;

const EMPTY_APP = `
const { app, BrowserWindow } = require('electron');
app.setPath('userData', __dirname);
app.whenReady().then(() => new BrowserWindow({ width: 1280, height: 820 }).loadFile('index.html'));`;

function emptyApp(): string {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'package.json'), '{ "name": "empty", "main": "main.cjs" }');
  writeFileSync(join(folder, 'main.cjs'), EMPTY_APP);
  writeFileSync(join(folder, 'index.html'), '<textarea aria-label="Message"></textarea>');
  return folder;
}

async function storeChats(home: string, project: string): Promise<void> {
  const store = openStore(home);
  const text = 'A few sentences about the code, and what to change in it. '.repeat(8);
  store.db.transaction(() => {
    for (let index = 0; index < CHATS; index++) {
      const chatId = store.chats.create(project, `Chat number ${index}`, 'build');
      for (let exchange = 0; exchange < EXCHANGES_PER_CHAT; exchange++) {
        saveMessage(store, chatId, { kind: 'user', id: newId(), text });
        saveMessage(store, chatId, { kind: 'reply', id: newId(), parts: [{ type: 'text', text }] });
      }
    }
  });
  await store.close();
}

/** Opens the two apps by turns. The first launch of each, which fills its caches, is not in the median. */
async function compare(
  project: string,
  samples: number,
  measure: (pid: number, ms: number) => Promise<number>,
) {
  const model = await startModelServer();
  const [home, empty] = [sluiceHome(model.url), emptyApp()];
  await storeChats(home, project);
  async function launch(args: string[], itsHome: string) {
    const started = performance.now();
    const { app } = await openWindow(args, itsHome);
    return measure(app.process().pid!, performance.now() - started).finally(() => app.close());
  }
  const [ours, theirs]: number[][] = [[], []];
  for (let sample = 0; sample <= samples; sample++) {
    ours.push(await launch([REPOSITORY, project], home));
    theirs.push(await launch([empty], empty));
  }
  await model.close();
  return { first: ours[0], value: median(ours.slice(1)), references: { empty: median(theirs.slice(1)) } };
}

export async function measureLaunch({ project, samples }: Run): Promise<Figure[]> {
  const measured = await compare(project, samples, async (_pid, ms) => ms);
  return [{ title: 'Launch, with 1,000 chats', unit: 'ms', ...measured, target: { most: 1.5, of: 'empty' } }];
}

/** Of a process and all below it. Pages that processes share are split among them. */
function proportionalKilobytes(pid: number | string): number {
  const own = Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1]);
  return readdirSync(`/proc/${pid}/task`)
    .flatMap((thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g) ?? [])
    .reduce((total, child) => total + proportionalKilobytes(child), own);
}

export async function measureMemory({ project, samples }: Run): Promise<Figure[]> {
  if (process.platform !== 'linux') {
    console.error('Skipping memory. Only Linux reports PSS.');
    return [];
  }
  const measured = await compare(project, Math.min(samples, MEMORY_SAMPLES), async (pid) => {
    await setTimeout(IDLE_MS);
    return proportionalKilobytes(pid) / 1024;
  });
  return [{ title: 'Idle memory (PSS)', unit: 'MB', ...measured, target: { most: 1.3, of: 'empty' } }];
}
