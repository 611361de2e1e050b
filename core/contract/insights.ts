export const insightOperations = {};
