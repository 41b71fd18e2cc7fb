import { create } from 'zustand';
import { messageOf } from './bridge.ts';

export interface Toast {
  id: number;
  tone: 'done' | 'error';
  text: string;
  action?: { label: string; run: () => void };
}

const MOST_SHOWN = 3;
let lastId = 0;

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function showToast(toast: Omit<Toast, 'id'>): void {
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts, { ...toast, id: ++lastId }].slice(-MOST_SHOWN),
  }));
}

export function dismissToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));
}

/** For work with no better place to show its failure than a toast. Tells whether it succeeded. */
export async function attempt(work: Promise<unknown>): Promise<boolean> {
  try {
    await work;
    return true;
  } catch (error) {
    showToast({ tone: 'error', text: messageOf(error) });
    return false;
  }
}
