import { UsageError } from '#main/common/errors.ts';
import type { CallStatus, CallSummary } from '#preload/calls.ts';
import type { ChatEvent } from '#preload/chats.ts';
import type { Mode } from '#preload/policy.ts';
import { catchSignals, EXIT, interrupted } from '../exit.ts';
import { orStandardInput } from '../input.ts';
import { hasTerminal } from '../keyboard.ts';
import { startServers } from '../mcp-servers.ts';
import { note, oneLine, print, printJson, write } from '../output.ts';
import type { CommonOptions } from '../program.ts';
import { describeCall } from '../rows.ts';
import { TerminalApprover } from '../terminal-approver.ts';
import { withCore } from '../with-core.ts';

const UNDER_WAY: CallStatus[] = ['queued', 'waiting', 'running'];

function showRow(call: CallSummary): void {
  note(`[${call.status}] ${describeCall(call)}`, call.status === 'ok' ? 'dim' : 'yellow');
  if (call.status === 'refused' && call.decider) note(`  ${oneLine(call.decider.reason)}`, 'dim');
}

/** Follows a turn: the answer goes to standard output as it comes, and the rest to standard error. */
class Transcript {
  readonly calls: CallSummary[] = [];
  readonly #replies = new Map<string, string>();
  readonly #streams: boolean;
  readonly #terminal: TerminalApprover;
  #midLine = false;

  constructor(streams: boolean, terminal: TerminalApprover) {
    this.#streams = streams;
    this.#terminal = terminal;
  }

  get answer(): string {
    return [...this.#replies.values()].filter(Boolean).join('\n\n');
  }

  add(event: ChatEvent): void {
    if (event.type === 'delta' && event.field === 'text' && event.text && this.#streams) {
      write(event.text);
      this.#midLine = !event.text.endsWith('\n');
    }
    if (event.type === 'retry') {
      note(`${event.message} Trying again in ${Math.ceil(event.delayMs / 1000)} s.`, 'yellow');
    }
    if (event.type !== 'entry') return;
    if (this.#midLine) print('');
    this.#midLine = false;
    const { entry } = event;
    if (entry.kind === 'reply') {
      this.#replies.set(entry.id, entry.text);
      for (const warning of entry.warnings ?? []) note(oneLine(warning), 'yellow');
    }
    if (entry.kind === 'call' && !UNDER_WAY.includes(entry.status)) {
      const { kind: _, ...call } = entry;
      this.calls.push(call);
      void this.#terminal.whenFree(() => showRow(call));
    }
  }
}

export async function run(
  prompt: string,
  options: CommonOptions & { mode?: Mode; chat?: string },
): Promise<number> {
  const text = await orStandardInput(prompt);
  const terminal = new TerminalApprover();
  return withCore({ ...options, approver: hasTerminal() ? terminal : undefined }, async (core, workspace) => {
    const { chats, store } = core;
    const own = options.chat === undefined ? workspace : chats.get(options.chat).workspace;
    if (options.workspace && own !== workspace) {
      throw new UsageError(`That chat works in ${own}. Leave out --workspace, or start a new chat.`);
    }
    const transcript = new Transcript(!options.json, terminal);
    chats.events.on((event) => transcript.add(event));
    catchSignals();
    const connecting = startServers(core, own);
    // With tool search on, it is `search_tools` that waits.
    if (store.settings.read().values.tools.enable_tool_search !== true) await connecting();
    if (interrupted.aborted) return interrupted.reason;
    const { chat, ended } = chats.send({ workspace, chatId: options.chat, text, mode: options.mode });
    interrupted.addEventListener('abort', () => void chats.stop(chat.id));
    note(`Chat ${chat.id} in ${oneLine(chat.workspace)}`, 'dim');

    const notice = await ended;
    await terminal.whenFree(() => {});
    if (options.json) {
      printJson({
        status: notice ? 'error' : 'ok',
        output: transcript.answer,
        reason: notice?.text,
        chatId: chat.id,
        calls: transcript.calls,
        usage: chats.get(chat.id).usage,
      });
    } else if (notice && process.stdout.writable) note(notice.text, 'red');
    if (!notice) return EXIT.done;
    return interrupted.aborted ? interrupted.reason : EXIT.failed;
  });
}
