export const wakeOperations = {};
