/** The tables whose rows travel. */
export const TABLES = ['turns', 'notes', 'sayings', 'dismissed_fixes'] as const;
export type Table = (typeof TABLES)[number];

/** The others only tell of these, and are not counted. */
export const isRecord = (table: Table): boolean => table === 'turns' || table === 'notes';

/** What the files of the kind `notes` hold. */
export const WITH_NOTES = TABLES.filter((table) => table !== 'turns');
