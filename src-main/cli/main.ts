// The `sluice` command: a second front end on the same core.
import { resolve } from 'node:path';
import { CommanderError } from 'commander';
import { messageOf, UsageError } from '#main/common/errors.ts';
import { EXIT, interrupt } from './exit.ts';
import { flush, note, printJson, watchOutput } from './output.ts';
import { createProgram } from './program.ts';
import { markServerArgs } from './server-args.ts';

/** Decided from the words themselves, since a usage error may end the parse before `--json` is reached. */
function wantsJson(args: string[]): boolean {
  return args.find((arg) => arg === '--json' || arg === '--') === '--json';
}

function report(error: unknown, json: boolean): number {
  const fromParser = error instanceof CommanderError;
  if (fromParser && error.exitCode === 0) return EXIT.done;
  const reason =
    fromParser && error.code === 'commander.help'
      ? 'A subcommand is missing.'
      : messageOf(error).replace(/^error: /, '');
  if (json) printJson({ status: 'error', output: `Error: ${reason}`, reason });
  else note(`sluice: ${reason}`);
  return fromParser || error instanceof UsageError ? EXIT.usage : EXIT.failed;
}

async function main(args: string[]): Promise<void> {
  // Node calls node:sqlite experimental, which a user can do nothing about.
  process.removeAllListeners('warning').on('warning', ({ name, message }) => {
    if (name !== 'ExperimentalWarning') note(message);
  });
  watchOutput(() => interrupt('SIGPIPE'));
  try {
    await createProgram(resolve(import.meta.dirname, '..', '..')).parseAsync(args, { from: 'user' });
  } catch (error) {
    process.exitCode = report(error, wantsJson(args));
  }
  if (!(await flush())) process.exitCode = EXIT.failed;
  // Idle connections and worker threads would hold the process for seconds more.
  process.exit();
}

void main(markServerArgs(process.argv.slice(2)));
