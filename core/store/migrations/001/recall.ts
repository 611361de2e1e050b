export const recallTables = '';
