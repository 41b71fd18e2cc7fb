// A server as a child process. The SDK's own transport ends only the launcher, and not what that started.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { deserializeMessage, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { codeOf, messageOf } from '#main/common/errors.ts';
import { shorten } from '#main/common/words.ts';
import { TooLarge } from '#main/net/fetch.ts';
import { spawnPeer } from '#main/shell/process.ts';
import { endTree } from '#main/shell/tree.ts';
import { NotRun } from './errors.ts';
import type { Command } from './launch.ts';
import type { ServerLog } from './log.ts';

export const MAX_MESSAGE_BYTES = 16 * 2 ** 20;
const DRAIN_MS = 200;

/** Waits for the end of its input, which comes only if Sluice dies without having ended the server. */
const WATCHDOG = 'read _; kill -s TERM -- "-$1" && sleep 2 && kill -s KILL -- "-$1"';

type Peer = ReturnType<typeof spawnPeer>;

function watchOver(group: number | undefined): Peer | undefined {
  if (group === undefined || process.platform === 'win32') return undefined;
  const args = ['-c', WATCHDOG, 'sluice-watchdog', String(group)];
  return spawnPeer('/bin/sh', args, { cwd: '/', env: { PATH: process.env.PATH } }).on('error', () => {});
}

function eachLine(stream: Readable, onLine: (line: string) => void, onTooLong: () => void): void {
  let partial = '';
  stream.setEncoding('utf8').on('end', () => onLine(partial));
  stream.on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    for (const line of lines) onLine(line);
    if (partial.length <= MAX_MESSAGE_BYTES) return;
    partial = '';
    onTooLong();
  });
}

export class StdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the program is gone, if it went by itself. */
  ending: string | undefined;
  readonly #command: Command;
  readonly #log: ServerLog;
  #child: Peer | undefined;
  #watchdog: Peer | undefined;
  #closing: Promise<void> | undefined;

  constructor(command: Command, log: ServerLog) {
    this.#command = command;
    this.#log = log;
  }

  async start(): Promise<void> {
    const { program, args, cwd, env } = this.#command;
    if (!existsSync(cwd)) throw new Error(`Its folder, ${cwd}, does not exist.`);
    const child = (this.#child = spawnPeer(program, args, { cwd, env }));
    this.#watchdog = watchOver(child.pid);
    let complaint = '';
    const onComplaint = (line: string): void => {
      this.#log.add(line);
      // A stack trace ends on its least telling lines.
      if (line.trim() && (/error/i.test(line) || !/error/i.test(complaint))) complaint = line.trim();
    };
    eachLine(child.stderr, onComplaint, () => {});
    eachLine(
      child.stdout,
      (line) => this.#receive(line),
      () => this.#end(new TooLarge(MAX_MESSAGE_BYTES).message),
    );
    child.stdin.on('error', () => {});
    child.on('error', (error) => this.#end(describeStart(program, error)));
    child.once('exit', (code, signal) => {
      // Its last words may still be on their way, and something that it started may hold the pipes open.
      void Promise.race([new Promise((closed) => child.once('close', closed)), setTimeout(DRAIN_MS)]).then(
        () => {
          const how = code === null ? `was ended by ${signal}` : `exited with code ${code}`;
          this.#end(`${program} ${how}${complaint ? `: ${shorten(this.#log.redact(complaint), 300)}` : '.'}`);
        },
      );
    });
    await once(child, 'spawn');
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const child = this.#child;
    if (!child || this.#closing || child.exitCode !== null || child.signalCode !== null)
      throw new NotRun('The server has ended.');
    child.stdin.write(serializeMessage(message));
  }

  /** Settles once nothing that the server started is left. */
  close(): Promise<void> {
    return (this.#closing ??= Promise.resolve().then(() => this.#stop()));
  }

  async #stop(): Promise<void> {
    const child = this.#child;
    this.onclose?.();
    if (child?.pid === undefined) return;
    child.stdin.end();
    await endTree(child.pid);
    this.#watchdog?.kill('SIGKILL');
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
  }

  #end(reason: string): void {
    if (!this.#closing) this.ending = reason;
    void this.close();
  }

  #receive(line: string): void {
    let message: JSONRPCMessage;
    try {
      message = deserializeMessage(line);
    } catch {
      // Many servers print a banner there.
      return this.#log.add(line);
    }
    this.onmessage?.(message);
  }
}

function describeStart(program: string, error: unknown): string {
  if (codeOf(error) === 'ENOENT') return `${program} was not found. Install it, or give its full path.`;
  return `${program} could not start: ${codeOf(error) === 'EACCES' ? 'it is not executable' : messageOf(error)}.`;
}
