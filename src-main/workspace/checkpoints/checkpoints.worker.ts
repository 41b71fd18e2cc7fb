export { sweepBlobs } from './blobs.ts';
export { capture } from './capture.ts';
export { restore } from './restore.ts';
export { planRewind } from './rewind.ts';
