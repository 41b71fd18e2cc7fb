export { create } from './create/create.ts';
export { read, readPdf } from './read/read.ts';
