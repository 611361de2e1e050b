export const dataOperations = {};
