export const jobOperations = {};
