import * as z from 'zod';
import { id, route, type Routes } from '../route.ts';
import type { Scope } from './scope.ts';

const selection = z.strictObject({
  chatId: id.optional(),
  turnId: id.optional(),
  callId: id.optional(),
  path: z.string().optional(),
});

export function changeRoutes({ core: { store, undo }, workspace }: Scope): Routes<'changes'> {
  return {
    'changes.checkpoints': route({ chatId: id }, ({ chatId }) => store.changes.summariesOf(chatId)),
    'changes.files': route(selection.shape, (chosen) => undo.files(workspace.path, chosen)),
    'changes.diff': route({ ...selection.shape, path: z.string() }, (chosen) =>
      undo.diff(workspace.path, chosen),
    ),
    'changes.apply': route(
      { selection, direction: z.enum(['undo', 'redo']), onConflict: z.enum(['stop', 'skip', 'overwrite']) },
      (request) => undo.apply(workspace.path, request),
    ),
  };
}
