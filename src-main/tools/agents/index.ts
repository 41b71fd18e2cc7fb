import { askUser } from './ask-user.ts';
import { todoWrite } from './todo-write.ts';

export const agentTools = [askUser, todoWrite];
