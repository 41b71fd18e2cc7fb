import { calculator } from './calculator.ts';
import { datetime } from './datetime.ts';

export const utilityTools = [datetime, calculator];
