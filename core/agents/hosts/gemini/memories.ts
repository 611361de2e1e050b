import { basename, dirname } from 'node:path';
import { factsIn } from '../../../base/markdown/facts.ts';
import { type HostFact, listedFacts, type MemoryReader, topicFacts } from '../../adapter/memories.ts';
import { projectRoot } from './project-root.ts';

/** Older versions saved under a heading of their own, and the rest of the file is then the user's instructions. */
function personalFacts(markdown: string): HostFact[] {
  const saved = factsIn(markdown).filter(({ headings }) => headings.includes('Gemini Added Memories'));
  return saved.length > 0 ? saved.map(({ text }) => ({ content: text, folder: null })) : listedFacts(markdown, null);
}

export const readMemory: MemoryReader = ({ path, text }) => {
  if (basename(dirname(path)) !== 'memory') return personalFacts(text);
  const folder = projectRoot(dirname(dirname(path)));
  return folder ? topicFacts(basename(path), text, folder) : [];
};
