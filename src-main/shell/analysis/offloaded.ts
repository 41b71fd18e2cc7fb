import { offloadTo } from '#main/common/offload.ts';
import workerPath from './examine.worker.ts?modulePath';

export const offload = offloadTo<typeof import('./examine.worker.ts')>(workerPath);
