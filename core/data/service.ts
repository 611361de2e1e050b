import type { StartService } from '../runtime/service.ts';

export const startUpkeep: StartService = () => ({ dispose() {} });
