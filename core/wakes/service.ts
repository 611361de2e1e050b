import type { StartService } from '../runtime/service.ts';

export const startWakes: StartService = () => ({ dispose() {} });
