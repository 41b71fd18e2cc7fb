import { app } from 'electron';
import * as z from 'zod';
import type { Terminals } from '#main/shell/terminals.ts';
import { id, plainRoute, route, type Routes } from '../route.ts';
import type { Scope } from './scope.ts';

const cells = z.int().min(1).max(2000);
const size = { columns: cells, rows: cells };
const text = z.string().max(2 ** 22, 'That is too much to paste. The limit is 4 million characters.');

export function terminalRoutes({ window, workspace }: Scope, terminals: Terminals): Routes<'terminal'> {
  window.webContents.on('did-navigate', () => terminals.detach());
  return {
    'terminal.attach': plainRoute(() => ({
      screenReader: app.accessibilitySupportEnabled,
      terminals: terminals.attach(),
    })),
    'terminal.open': route({ id, ...size }, ({ id, ...size }) => terminals.open(id, workspace.path, size)),
    'terminal.write': route({ id, text, binary: z.boolean().optional() }, ({ id, text, binary }) =>
      terminals.write(id, text, binary),
    ),
    'terminal.resize': route({ id, ...size }, ({ id, ...size }) => terminals.resize(id, size)),
    'terminal.acknowledge': route({ id, length: z.int().min(0) }, ({ id, length }) =>
      terminals.acknowledge(id, length),
    ),
    'terminal.close': route({ id }, ({ id }) => terminals.close(id)),
  };
}
