import { messageOf } from '#main/common/errors.ts';
import { CHECKS, type Check, type Finding } from '../checks.ts';
import { EXIT } from '../exit.ts';
import { printJson, printTable } from '../output.ts';
import type { CommonOptions } from '../program.ts';

async function perform({ name, look, optional, fix }: Check): Promise<Finding & { name: string }> {
  try {
    const found = await look();
    return { name, ...(typeof found === 'string' ? { status: 'ok', detail: found } : found) };
  } catch (error) {
    return { name, status: optional ? 'warning' : 'error', detail: messageOf(error), fix };
  }
}

export async function doctor({ json }: CommonOptions): Promise<number> {
  const checks = await Promise.all(CHECKS.map(perform));
  const failed = checks.some(({ status }) => status === 'error');
  if (json) printJson({ status: failed ? 'error' : 'ok', checks });
  else {
    printTable(
      checks.flatMap(({ name, status, detail, fix }) => [
        [status, name, detail],
        ...(fix ? [['', '', `→ ${fix}`]] : []),
      ]),
    );
  }
  return failed ? EXIT.failed : EXIT.done;
}
