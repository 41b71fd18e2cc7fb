import type { Tool } from '#main/gate/tool.ts';
import { agentTools } from './agents/index.ts';
import { fileTools } from './files/index.ts';
import { utilityTools } from './utility/index.ts';

export const builtInTools: readonly Tool[] = [...fileTools, ...agentTools, ...utilityTools];
