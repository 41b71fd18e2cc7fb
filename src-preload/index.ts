import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { EVENT_CHANNEL, REQUEST_CHANNEL, type AppEvent, type Bridge, type Reply } from './bridge.ts';

const bridge: Bridge = {
  async request(name, ...payload) {
    const reply: Reply = await ipcRenderer.invoke(REQUEST_CHANNEL, name, ...payload);
    if ('error' in reply) throw new Error(reply.error);
    return reply.value as never;
  },
  listen(listener) {
    const relay = (_: unknown, event: AppEvent): void => listener(event);
    ipcRenderer.on(EVENT_CHANNEL, relay);
    return () => void ipcRenderer.off(EVENT_CHANNEL, relay);
  },
  pathOf: (file) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('sluice', bridge);
