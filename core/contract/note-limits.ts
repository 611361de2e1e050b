/** Apart from the schemas, since the hook's bundle reaches this and must not hold zod. */
export const MAX_CUES = 100;
