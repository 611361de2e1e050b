import type { StartService } from '../runtime/service.ts';

export const startObserver: StartService = () => ({ dispose() {} });
