// What the window reads on demand and does not mirror. A new number means: read it again.
import { create } from 'zustand';

type Subject = 'checkpoints' | 'permissions' | 'background' | 'browser';

const useRevisions = create<Record<Subject, number>>(() => ({
  checkpoints: 0,
  permissions: 0,
  background: 0,
  browser: 0,
}));

export function useRevision(subject: Subject): number {
  return useRevisions((revisions) => revisions[subject]);
}

export function revise(subject: Subject): void {
  useRevisions.setState((revisions) => ({ [subject]: revisions[subject] + 1 }));
}
