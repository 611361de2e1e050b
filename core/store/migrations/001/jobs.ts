export const jobsTables = '';
