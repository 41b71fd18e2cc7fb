import { create } from 'zustand';
import type { McpRequests, McpView } from '#preload/mcp.ts';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';

/** The open workspace's servers. Undefined until the main process has told of them. */
export const useMcp = create<{ view?: McpView }>(() => ({}));

export function control(name: string, action: Parameters<McpRequests['mcp.control']>[0]['action']): void {
  void attempt(request('mcp.control', { name, action }));
}
