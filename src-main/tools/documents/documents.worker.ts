export { create } from './create/create.ts';
export { read } from './read/read.ts';
