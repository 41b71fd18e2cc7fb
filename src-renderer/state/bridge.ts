import type { Bridge } from '#preload/bridge.ts';

declare global {
  interface Window {
    sluice: Bridge;
  }
}

export const request: Bridge['request'] = (name, ...payload) => window.sluice.request(name, ...payload);

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
