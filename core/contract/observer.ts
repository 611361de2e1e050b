export const observerOperations = {};
