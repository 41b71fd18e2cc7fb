// The window's size and place, from one launch to the next.
import { once } from 'node:events';
import { join } from 'node:path';
import { app, screen, type BrowserWindow, type Rectangle } from 'electron';
import { readJsonText, writeJson } from '#main/store/json-file.ts';

interface WindowState {
  bounds?: Partial<Rectangle>;
  maximized?: boolean;
}

const statePath = (): string => join(app.getPath('userData'), 'window.json');

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));

/** The screen that held the window may be gone, or smaller. */
function onScreen(bounds: Rectangle): Rectangle {
  const area = screen.getDisplayMatching(bounds).workArea;
  const [width, height] = [Math.min(bounds.width, area.width), Math.min(bounds.height, area.height)];
  const x = clamp(bounds.x, area.x, area.x + area.width - width);
  const y = clamp(bounds.y, area.y, area.y + area.height - height);
  return { x, y, width, height };
}

/** A plain read, since the window should not wait for electron-store to load. */
export function lastWindowState(): WindowState {
  try {
    const { bounds, maximized } = JSON.parse(readJsonText(statePath()));
    return bounds ? { bounds: onScreen(bounds), maximized } : {};
  } catch {
    // The usual size will do, and closing the window mends the file.
    return {};
  }
}

/** Settles once the window has closed and its state is saved. */
export async function saveStateOnClose(window: BrowserWindow): Promise<void> {
  let state: WindowState = {};
  window.on('close', () => (state = { bounds: window.getNormalBounds(), maximized: window.isMaximized() }));
  await once(window, 'closed');
  await writeJson(statePath(), { ...state }, () => import('electron-store'));
}
