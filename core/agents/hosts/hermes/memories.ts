import type { MemoryReader } from '../../adapter/memories.ts';

export const readMemory: MemoryReader = ({ text }) =>
  text.split(/^[ \t]*§[ \t]*$/m).map((entry) => ({ content: entry.trim(), folder: null }));
