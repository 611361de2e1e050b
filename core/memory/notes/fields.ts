// Turns what a caller typed into what a note stores.
import { isAbsolute } from 'node:path';
import { repositoryPath } from '../../base/projects/identity.ts';
import { redact } from '../../base/redaction/redact.ts';
import { oneLine } from '../../base/system/text.ts';
import { MAX_CUES } from '../../contract/note-limits.ts';

/** Makes paths inside these worktrees relative, so that they do not send an agent into another's checkout. */
export function withoutRoots(text: string, roots: readonly string[]): string {
  // The longest first, since a worktree can lie inside another. A root such as /app also occurs in routes and URLs.
  return roots
    .filter((root) => /[^\\/:][\\/]./.test(root) && text.includes(root))
    .sort((left, right) => right.length - left.length)
    .reduce((result, root) => {
      const literal = root.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
      return result.replace(new RegExp(`(?<![\\w./:\\\\-])${literal}[\\\\/](?=[\\w.\\u0080-\\uffff])`, 'g'), '');
    }, text);
}

/** Whether storing these would take a secret out. */
export function losesSecret(...given: (string | string[] | undefined)[]): boolean {
  return given.flat().some((text) => text !== undefined && redact(text) !== text);
}

export function storedKind(kind: string): string {
  return redact(kind).toLowerCase();
}

/** `note` says nothing, and a decision is told to new sessions. Among equals the first wins. */
export function mostTellingKind(kinds: [string, ...string[]]): string {
  const rank = (kind: string) => (kind === 'note' ? 0 : kind === 'context' ? 1 : kind === 'decision' ? 3 : 2);
  return kinds.reduce((best, kind) => (rank(kind) > rank(best) ? kind : best));
}

export const isSameTag = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

/** Of tags that differ only in case, the first spelling stays. */
export function distinctTags(tags: string[]): string[] {
  return tags.filter((tag, place) => tags.findIndex((other) => isSameTag(tag, other)) === place);
}

export function storedTags(tags: string[]): string {
  return JSON.stringify(distinctTags(tags.map(redact)));
}

/** Repeated recordings and merges add cues, and the latest stay. */
export function storedCues(cues: string[]): string {
  return JSON.stringify([...new Set(cues.map((cue) => oneLine(redact(cue))))].slice(-MAX_CUES));
}

export function storedPaths(globs: string[], root: string | null): string {
  const relative = globs.map((glob) =>
    redact(isAbsolute(glob) ? repositoryPath(root, null, glob) : glob)
      .replace(/\\(?![[\]()])/g, '/')
      .replace(/^\.\//, ''),
  );
  return JSON.stringify([...new Set(relative.map((glob) => glob || '**'))]);
}
