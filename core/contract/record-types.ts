// Hooks load this file, so nothing here may import zod.

export const RECORD_TYPES = ['note', 'turn', 'fix'] as const;
