export const memory = {
  'The reading process ended early.': '读取进程提前结束了。',
} as const;
