import { executeCommand } from './execute-command.ts';
import { listCommands } from './list-commands.ts';
import { readCommandLog } from './read-command-log.ts';
import { stopCommand } from './stop-command.ts';

export const shellTools = [executeCommand, listCommands, readCommandLog, stopCommand];
