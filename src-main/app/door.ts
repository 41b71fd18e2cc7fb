import { ipcMain, type BrowserWindow } from 'electron';
import { messageOf } from '#main/common/errors.ts';
import { REQUEST_CHANNEL, type Reply } from '#preload/bridge.ts';

interface Server {
  /** Validates the name and the payload. */
  handle(name: unknown, payload: unknown): unknown;
}

/** The one way from the page into this process. Requests that come early wait for the server. */
export function openDoor(window: BrowserWindow, server: Promise<Server>): void {
  ipcMain.handle(REQUEST_CHANNEL, async (event, name: unknown, payload: unknown): Promise<Reply> => {
    const { webContents } = window;
    if (event.sender !== webContents || event.senderFrame !== webContents.mainFrame) {
      return { error: 'Only Sluice’s own page may ask.' };
    }
    try {
      return { value: await (await server).handle(name, payload) };
    } catch (error) {
      return { error: messageOf(error) };
    }
  });
}
