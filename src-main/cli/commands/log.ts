import { EXIT } from '../exit.ts';
import { note, printJson, printTable } from '../output.ts';
import type { CommonOptions } from '../program.ts';
import { describeCall } from '../rows.ts';
import { withCore } from '../with-core.ts';

/** Sweden writes local time as 2030-01-31 23:59:59. */
const TIME = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'medium' });

export function log(
  options: CommonOptions & { all?: boolean; chat?: string; tool?: string; search?: string; limit: number },
): Promise<number> {
  const { all, chat, tool, search, limit } = options;
  return withCore(options, ({ store }, here) => {
    const workspace = all || chat ? undefined : here;
    const records = store.activity.list({ workspace, chatId: chat, tool, search, limit });
    if (options.json) printJson(records);
    else if (records.length === 0)
      note(`No ${tool || search ? 'such ' : ''}calls are on record${workspace ? ` in ${workspace}` : ''}.`);
    else {
      printTable(
        records.map((record) => [
          TIME.format(record.startedAt),
          ...(all ? [record.workspace] : []),
          record.chatId ?? '-',
          record.id,
          record.tool,
          record.status,
          describeCall(record),
        ]),
      );
    }
    return EXIT.done;
  });
}
