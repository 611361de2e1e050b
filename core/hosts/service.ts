import type { StartService } from '../runtime/service.ts';

export const startHostWatch: StartService = () => ({ dispose() {} });
