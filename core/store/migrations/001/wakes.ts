export const wakesTables = '';
