// A step with each file, document and git tool, in rounds that leave the project's files as they were.
import { execFileSync } from 'node:child_process';
import { sluiceCli } from './agents.ts';
import { median, type Figure, type Run } from './report.ts';
import { startSession } from './session.ts';

// prettier-ignore
const round = (id: string, trunk: string): [tool: string, args: object][] => [
  ['git_branch', { name: id }],
  ['git_checkout', { ref: id }],
  ['make_directory', { path: 'round/source' }],
  ['write_file', { path: 'round/source/a.txt', content: `${id}\n`.repeat(200) + 'end\n' }],
  ['edit_file', { path: 'round/source/a.txt', old_text: 'end', new_text: 'END' }],
  ['list_directory', { path: 'round/source' }],
  ['copy_path', { from: 'round/source', to: 'round/copy' }],
  ['move_path', { from: 'round/copy', to: 'round/moved' }],
  ['delete_path', { path: 'round/moved', recursive: true }],
  ['artifact_write', { kind: 'out', path: 'note.md', content: id }],
  ['create_document', { path: 'round/table.xlsx', content: `name,count\n${`${id},1\n`.repeat(100)}` }],
  ['read_document', { path: 'round/table.xlsx' }],
  ['git_status', {}],
  ['git_add', { paths: ['round'] }],
  ['git_diff', { staged: true }],
  ['git_commit', { message: id }],
  ['git_log', {}],
  ['git_show', {}],
  ['git_checkout', { ref: trunk }],
];

export async function measureTools({ project, samples }: Run): Promise<Figure[]> {
  const git = (...args: string[]) => execFileSync('git', args, { cwd: project, encoding: 'utf8' }).trim();
  git('config', 'user.name', 'Benchmark');
  git('config', 'user.email', 'benchmark@example.test');
  const trunk = git('branch', '--show-current');
  const times = new Map(round('', trunk).map(([tool]) => [tool, [] as number[]]));
  const session = await startSession(sluiceCli, project, [...times.keys()].join(' '));
  try {
    for (let taken = 0; taken <= samples; taken++) {
      const branch = `round-${Date.now()}`;
      // Of the two checkouts, the one that changes files counts.
      const latest = new Map<string, number>();
      for (const [tool, args] of round(branch, trunk)) {
        const { ms, result } = await session.step({ tool, args });
        if (/^(Error|Refused|Cancelled):/.test(result)) throw new Error(`${tool}: ${result}`);
        latest.set(tool, ms);
      }
      for (const [tool, ms] of latest) times.get(tool).push(ms);
      git('branch', '-D', branch);
    }
  } finally {
    await session.end();
  }
  return Array.from(times, ([title, [first, ...rest]]) => ({
    title,
    unit: 'ms',
    value: median(rest),
    first,
    references: {},
  }));
}
