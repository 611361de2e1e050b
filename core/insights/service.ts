import type { StartService } from '../runtime/service.ts';

export const startInsights: StartService = () => ({ dispose() {} });
