export const watchOperations = {};
