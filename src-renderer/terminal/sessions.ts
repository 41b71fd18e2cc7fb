// The terminals of every workspace. They go on while the pane shows something else.
import { create } from 'zustand';
import { useApp } from '#renderer/state/app.ts';
import { messageOf, request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { FONT, Screen } from './screen.ts';

export interface Session {
  id: string;
  workspace: string;
  /** Tells the tabs of one workspace apart. */
  number: number;
  /** The shell's, once it has started. */
  name?: string;
  screen: Screen;
  /** Why it no longer runs. */
  problem?: string;
}

interface Sessions {
  sessions: Session[];
  /** For each workspace. */
  chosen: Record<string, string>;
}

export const useSessions = create<Sessions>(() => ({ sessions: [], chosen: {} }));

let screenReader = false;
let attached: Promise<void> | undefined;

const find = (id: string): Session | undefined =>
  useSessions.getState().sessions.find((each) => each.id === id);

export const sessionsIn = (workspace: string, { sessions } = useSessions.getState()): Session[] =>
  sessions.filter((session) => session.workspace === workspace);

function change(id: string, changes: Partial<Session>): void {
  useSessions.setState(({ sessions }) => ({
    sessions: sessions.map((session) => (session.id === id ? { ...session, ...changes } : session)),
  }));
}

export function choose({ id, workspace }: Session): void {
  useSessions.setState(({ chosen }) => ({ chosen: { ...chosen, [workspace]: id } }));
}

function add(about: Pick<Session, 'id' | 'workspace' | 'name'>): Session {
  const number = (sessionsIn(about.workspace).at(-1)?.number ?? 0) + 1;
  const session = { ...about, number, screen: new Screen(about.id, screenReader) };
  useSessions.setState(({ sessions }) => ({ sessions: [...sessions, session] }));
  choose(session);
  return session;
}

export function openTerminal(): void {
  const { id, screen } = add({ id: crypto.randomUUID(), workspace: useApp.getState().workspace.path });
  request('terminal.open', { id, ...screen.size }).then(
    ({ name }) => change(id, { name }),
    (error: unknown) => change(id, { problem: messageOf(error) }),
  );
}

export function closeTerminal(id: string): void {
  const session = find(id);
  useSessions.setState(({ sessions }) => ({ sessions: sessions.filter((each) => each !== session) }));
  session?.screen.dispose();
  void attempt(request('terminal.close', { id }));
}

/** After a failure the tab stays, since its last words may say why. */
function ended(id: string, exitCode: number | null): void {
  if (exitCode === 0) return closeTerminal(id);
  change(id, {
    problem: `The shell ended${exitCode === null ? ' unexpectedly' : ` with exit code ${exitCode}`}.`,
  });
}

async function attach(): Promise<void> {
  // A terminal measures its font once, so that must be the real one.
  await document.fonts.load(`${FONT.fontSize}px ${FONT.fontFamily}`);
  const found = await request('terminal.attach');
  screenReader = found.screenReader;
  for (const { recent, ...about } of found.terminals) add(about).screen.replay(recent);
  window.sluice.listen((event) => {
    if (event.type === 'terminal-output') find(event.id)?.screen.write(event.text);
    if (event.type === 'terminal-ended') ended(event.id, event.exitCode);
  });
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => {
    for (const { screen } of useSessions.getState().sessions) screen.followTheme();
  });
}

/** Takes up the terminals that were open before the page was reloaded, and opens one if there is none. */
export async function ensureTerminal(): Promise<void> {
  await (attached ??= attach());
  if (sessionsIn(useApp.getState().workspace.path).length === 0) openTerminal();
}
