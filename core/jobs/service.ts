import type { StartService } from '../runtime/service.ts';

export const startJobs: StartService = () => ({ dispose() {} });
