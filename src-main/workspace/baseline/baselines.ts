import { offloadTo } from '#main/common/offload.ts';
import workerPath from './baseline.worker.ts?modulePath';

/** The thread stays, since it holds what the baselines know and listens for changes. */
export const baselines = offloadTo<typeof import('./baseline.worker.ts')>(workerPath, { resident: true });
