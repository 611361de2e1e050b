// What a session is told as it starts. Hooks load this file, so nothing here may import zod.

import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { say } from '../../contract/message.ts';
import { outdatedNotes } from '../notes/outdated.ts';
import { alreadyTold, resetContext } from '../recall-log/log.ts';
import { currentNotes } from './current-notes.ts';
import { type Audience, deliverSections, type Listener, listenerOf } from './delivery.ts';
import { type Item, noteItem } from './items.ts';
import { startingWorkarounds } from './pitfalls.ts';
import { startingRules } from './rules.ts';
import type { Section } from './sections.ts';
import { workLines } from './work-lines.ts';
import { clipBytes, lineBytes, quoted } from './wrap.ts';

const NEWS_BYTES = 1100;
const MAX_PINNED = 20;
const MAX_DECISIONS = 5;

export interface SessionStart {
  /** Running jobs, a handoff and the like, most urgent first. Not called when Mio is to be silent. */
  lines?(projectId: string): string[];
  /** The session was compacted or cleared, and has lost what it was told. */
  reset?: boolean;
}

function noteItems(store: Store, to: Listener): { pinned: Item[]; decisions: Item[] } {
  const pinned = currentNotes(store, to, 'pinned', MAX_PINNED);
  const decisions = currentNotes(store, to, "kind = 'decision'", MAX_DECISIONS);
  const outdated = outdatedNotes([...pinned, ...decisions]);
  return {
    pinned: pinned.map((note) => noteItem(store, note, say('pinned'), outdated.get(note.id)?.id)),
    decisions: decisions
      .filter(({ id }) => !outdated.has(id))
      .map((note) => noteItem(store, note, say('recent decision'))),
  };
}

function newsSection(lines: string[]): Section {
  const entries = lines.map((line) => clipBytes(quoted(line), NEWS_BYTES - lineBytes('')));
  return { entries, share: NEWS_BYTES, isOwed: true };
}

export function sessionStartContext(mio: Mio, audience: Audience, { lines, reset }: SessionStart = {}): string | null {
  const { store } = mio;
  const to = listenerOf(mio, audience);
  if (!to) return null;
  if (reset) resetContext(store, to);
  const { pinned, decisions } = noteItems(store, to);
  const { task, others } = workLines(store, to);
  const known = alreadyTold(store, to).ids;
  return deliverSections(mio, to, 'session-start', [
    newsSection(lines?.(to.projectId) ?? []),
    { entries: pinned, share: 700 },
    { entries: startingRules(store, to), share: 750 },
    { entries: startingWorkarounds(store, to), share: 450 },
    { entries: task, share: 1000, isEssential: true },
    { entries: decisions, share: 650 },
    { entries: task.some(({ id }) => known.has(id)) ? [] : others, share: 200 },
  ]);
}
