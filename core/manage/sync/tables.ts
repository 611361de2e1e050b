/** The tables whose rows travel. */
export const TABLES = ['turns', 'notes', 'sayings'] as const;
export type Table = (typeof TABLES)[number];
