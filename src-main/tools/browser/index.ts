import { browserClick } from './browser-click.ts';
import { browserClose } from './browser-close.ts';
import { browserEvaluate } from './browser-evaluate.ts';
import { browserFill } from './browser-fill.ts';
import { browserOpen } from './browser-open.ts';
import { browserScreenshot } from './browser-screenshot.ts';
import { browserSnapshot } from './browser-snapshot.ts';

export const browserTools = [
  browserOpen,
  browserSnapshot,
  browserClick,
  browserFill,
  browserScreenshot,
  browserEvaluate,
  browserClose,
];
