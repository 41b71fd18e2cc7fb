import type { Tool } from '#main/gate/tool.ts';
import { agentTools } from './agents/index.ts';
import { browserTools } from './browser/index.ts';
import { documentTools } from './documents/index.ts';
import { fileTools } from './files/index.ts';
import { gitTools } from './git/index.ts';
import { shellTools } from './shell/index.ts';
import { utilityTools } from './utility/index.ts';
import { webTools } from './web/index.ts';

export const builtInTools: readonly Tool[] = [
  ...fileTools,
  ...documentTools,
  ...shellTools,
  ...gitTools,
  ...webTools,
  ...browserTools,
  ...agentTools,
  ...utilityTools,
];
