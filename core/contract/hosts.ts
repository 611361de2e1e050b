export const hostOperations = {};
