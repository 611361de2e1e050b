export const legacyOperations = {};
