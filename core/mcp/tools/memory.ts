import { operationTool, type Tool } from '../tool.ts';

export const memoryTools: Tool[] = [operationTool('memory.record', { name: 'memory_record', byDefault: true })];
