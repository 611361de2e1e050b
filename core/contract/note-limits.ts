/** Apart from the schemas, since the hook's bundle reaches this and must not hold zod. */
export const MAX_CUES = 100;

/** How many of each kind `learn.list` gives. */
export const MAX_LESSONS = 500;
export const MAX_PITFALLS = 100;
