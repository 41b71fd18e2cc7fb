import { calculator } from './calculator.ts';
import { datetime } from './datetime.ts';
import { searchTools } from './search-tools.ts';

export const utilityTools = [searchTools, datetime, calculator];
