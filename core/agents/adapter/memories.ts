import { factsIn, withSubject } from '../../base/markdown/facts.ts';
import { withoutFrontMatter } from '../../base/markdown/front-matter.ts';
import { fields, text } from '../turns/fields.ts';
import type { Layout } from './transcripts.ts';

/** One thing that a host has written down for itself. */
export interface HostFact {
  content: string;
  /** Where it holds. Null for everywhere. */
  folder: string | null;
  /** What stays the same when the host rewrites it. Without one, a fact is known by its words. */
  name?: string;
  cues?: string[];
  /** The session in which it was learned. */
  sessionId?: string;
}

export interface MemoryFile {
  path: string;
  text: string;
  /** The roots of the projects that Mio knows. */
  knownFolders: string[];
}

export type MemoryReader = (file: MemoryFile) => HostFact[];

/** The files in which a host keeps a memory of its own. */
export interface HostMemories {
  /** Below each home's data folder. */
  layout: Layout;
  loadReader(): Promise<MemoryReader>;
}

/** A longer file is a collection, of which a reader would be shown only the start. */
const LONGEST_TOPIC = 1500;

export function listedFacts(markdown: string, folder: string | null): HostFact[] {
  return factsIn(markdown).map((fact) => ({ content: withSubject(fact), folder }));
}

/** A file of a memory folder: one fact under its front matter, or else a list of them. */
export function topicFacts(name: string, markdown: string, folder: string): HostFact[] {
  const { fields: head, body } = withoutFrontMatter(markdown);
  const sessionId = text(fields(head.metadata).originSessionId ?? head.originSessionId);
  const common = { cues: [text(head.description)].filter(Boolean), ...(sessionId && { sessionId }) };
  const content = body.trim() || text(head.description);
  if (Object.keys(head).length === 0 || content.length > LONGEST_TOPIC)
    return listedFacts(body, folder).map((fact) => ({ ...fact, ...common }));
  return content ? [{ content, folder, name, ...common }] : [];
}
