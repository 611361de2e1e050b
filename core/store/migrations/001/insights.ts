export const insightsTables = '';
