// Command lines are only ever analysed here. None is run.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { analyse } from '#main/shell/analysis/analyse.ts';

const workspace = join(homedir(), 'code', 'app');

export const surroundings = {
  cwd: workspace,
  workspace,
  sluiceHome: join(homedir(), '.sluice'),
  ownPids: [4242],
  ownPorts: [18801],
};

export const partsOf = (line: string, changes = {}) => analyse(line, { ...surroundings, ...changes });

/** A table with a command on each line, in which ⏎ is a line break and ´ a backquote. */
export const linesOf = ({ raw }: TemplateStringsArray): string[] =>
  raw[0]
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n').replaceAll('´', '`').replaceAll('$\\{', '${'))
    .filter(Boolean);
