export { excerptOf } from './page/excerpt.ts';
export { readPage } from './page/read.ts';
export { readResultsPage } from './search/duckduckgo-page.ts';
