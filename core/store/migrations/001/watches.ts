export const watchesTables = '';
