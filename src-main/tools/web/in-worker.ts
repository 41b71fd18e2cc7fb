import { offloadTo } from '#main/common/offload.ts';
import workerPath from './web.worker.ts?modulePath';

export const inWorker = offloadTo<typeof import('./web.worker.ts')>(workerPath);
