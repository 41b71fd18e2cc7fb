import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { createCore } from '#main/core.ts';
import type { OpenApproval, OpenQuestion } from '#main/gate/approver.ts';
import { Turn, type TurnOptions } from '#main/gate/turn.ts';
import { builtInTools } from '#main/tools/index.ts';
import { tempFolder, writeTree, type Tree } from './folders.ts';

export const ALL_FULL = Object.fromEntries(builtInTools.map(({ name }) => [name, 'full']));

interface Options {
  files?: Tree;
  /** Beside the workspace, which is `project`. */
  outside?: Tree;
  /** The `tools` part of settings.json. */
  tools?: object;
  settings?: object;
  /** False for no approver. */
  attended?: boolean;
  /** A concurrent test's own hook. */
  whenDone?: typeof onTestFinished;
}

/** A real core on a temporary home and project, with the test as its user. */
export function startCore({
  files = {},
  outside = {},
  tools = {},
  settings = {},
  attended = true,
  whenDone = onTestFinished,
}: Options = {}) {
  const root = tempFolder(outside, whenDone);
  const [home, workspace] = [join(root, 'home'), join(root, 'project')];
  for (const folder of [home, workspace]) mkdirSync(folder, { recursive: true });
  writeTree(workspace, files);
  const settingsPath = join(home, 'settings.json');
  const setTools = (next: object) =>
    writeFileSync(settingsPath, JSON.stringify({ ...settings, tools: next }));
  setTools(tools);

  const approvals: OpenApproval[] = [];
  const questions: OpenQuestion[] = [];
  const approver = { approve: approvals.push.bind(approvals), ask: questions.push.bind(questions) };
  const core = createCore({ home, approver: attended ? approver : undefined });
  whenDone(() => core.close());
  const waiting = () => approvals.filter(({ closed }) => !closed.aborted);

  return {
    ...core,
    root,
    home,
    workspace,
    /** Every approval so far, open or not. */
    approvals,
    questions,
    waiting,
    setTools,
    savedTools: () => JSON.parse(readFileSync(settingsPath, 'utf8')).tools,
    path: (name: string) => join(workspace, name),
    read: (name: string) => readFileSync(join(workspace, name), 'utf8'),
    call: (tool: string, args: object = {}, options: Partial<TurnOptions> = {}) =>
      core.gate.call(tool, JSON.stringify(args), new Turn({ workspace, ...options })),
    /** The oldest open approval, once there is one. */
    async nextApproval() {
      await expect.poll(() => waiting().length, { interval: 5 }).toBeGreaterThan(0);
      return waiting()[0];
    },
  };
}

/** With every tool on Full and nobody to ask, for tests of what tools do. */
export function startTrusting(files: Tree = {}, tools: object = {}, whenDone = onTestFinished) {
  return startCore({ files, tools: { permissions: ALL_FULL, ...tools }, attended: false, whenDone });
}
