import type { StartService } from '../runtime/service.ts';

export const startWatches: StartService = () => ({ dispose() {} });
