import { Emitter } from '#main/common/emitter.ts';
import type { BackgroundCommand } from '#preload/shell.ts';
import type { Launched } from './launch.ts';
import type { Output } from './output.ts';

const MAX_RUNNING = 16;
const MAX_REMEMBERED = 32;

interface Tracked {
  info: BackgroundCommand;
  launched: Launched;
  output: Output;
}

/** Commands that outlive their call. They end with Sluice, and each workspace sees only its own. */
export class BackgroundCommands {
  readonly changed = new Emitter();
  readonly #commands = new Map<string, Tracked>();
  #count = 0;

  expectRoom(): void {
    if (this.#all().filter(({ status }) => status === 'running').length < MAX_RUNNING) return;
    throw new Error(
      `${MAX_RUNNING} commands are running in the background already. End one with stop_command.`,
    );
  }

  track(
    about: Pick<BackgroundCommand, 'command' | 'workspace' | 'chatId' | 'sandboxed'>,
    launched: Launched,
    output: Output,
  ): string {
    const info: BackgroundCommand = {
      ...about,
      id: `cmd${++this.#count}`,
      startedAt: Date.now(),
      status: 'running',
    };
    this.#commands.set(info.id, { info, launched, output });
    for (const { id } of this.#all()
      .filter(({ status }) => status !== 'running')
      .slice(0, -MAX_REMEMBERED))
      this.#commands.delete(id);
    void Promise.all([launched.finished, launched.ended]).then(([exitCode]) => {
      if (info.status === 'running') Object.assign(info, { status: 'exited', exitCode });
      this.changed.emit();
    });
    this.changed.emit();
    return info.id;
  }

  list(workspace: string): BackgroundCommand[] {
    return this.#all().filter((info) => info.workspace === workspace);
  }

  find(workspace: string, id: string): Pick<Tracked, 'info' | 'output'> {
    return this.#get(workspace, id);
  }

  async stop(workspace: string, id: string): Promise<void> {
    const { info, launched } = this.#get(workspace, id);
    if (info.status !== 'running') return;
    info.status = 'stopped';
    await launched.stop();
  }

  #all(): BackgroundCommand[] {
    return Array.from(this.#commands.values(), ({ info }) => ({ ...info }));
  }

  #get(workspace: string, id: string): Tracked {
    const tracked = this.#commands.get(id);
    if (tracked?.info.workspace === workspace) return tracked;
    throw new Error(`There is no background command ${id}. list_commands shows those that there are.`);
  }
}
