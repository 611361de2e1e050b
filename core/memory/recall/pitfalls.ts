// How known errors and workarounds reach an agent. Hooks load this file, so nothing here may import zod.

import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { isoTime } from '../../base/system/text.ts';
import type { Fix } from '../../contract/memory.ts';
import { type Message, say, type Unworded, word } from '../../contract/message.ts';
import { codeOf, editedFiles } from '../fixes/cure.ts';
import { findFixes } from '../fixes/fixes.ts';
import { type Workaround, workaroundsFor, workaroundsOf } from '../fixes/workarounds.ts';
import { withoutRoots } from '../notes/fields.ts';
import { changedEdits, projectRoots } from '../search/freshness.ts';
import type { Listener } from './delivery.ts';
import { type Item, itemLine } from './items.ts';
import { clipBytes, quoted } from './wrap.ts';

const MAX_FIXES = 2;
const MAX_WORKAROUNDS = 3;

/** Nothing for a fix that cannot say what cured it. */
export function fixItems(store: Store, fix: Unworded<Fix>, reason: Message): Item[] {
  if (!fix.saysCure) return [];
  const roots = projectRoots(store, fix.projectId);
  const turn = store.get<{ cwd: string | null }>('SELECT cwd FROM turns WHERE id = ?', fix.turnId);
  const part = (text: string, bytes: number) => clipBytes(quoted(withoutRoots(text, roots)), bytes);
  const text = `${part(codeOf(fix.command, 100), 200)} failed with "${part(fix.error, 160)}" until the agent ${part(word(fix.summary), 720)}`;
  const facts = ['earlier fix', fix.id, fix.host, fix.branch && `branch ${fix.branch}`, fix.timestamp.slice(0, 10)];
  const changed = changedEdits(roots, turn?.cwd ?? null, editedFiles(fix.steps), Date.parse(fix.timestamp));
  return [{ id: fix.id, type: 'fix', reason, line: itemLine(facts, text, changed) }];
}

export function knownFixItems(mio: Mio, to: Listener, output: string): Item[] {
  return findFixes(mio, output, to.projectId)
    .filter(({ saysCure }) => saysCure)
    .slice(0, MAX_FIXES)
    .flatMap((fix) => fixItems(mio.store, fix, say('the same error')));
}

function workaroundItem({ plain, instead, sessions, fixes: [latest] }: Workaround, reason: Message): Item {
  const part = (text: string, bytes: number) => clipBytes(quoted(text), bytes);
  const [from, to] = [plain, instead].map((words) => part(codeOf(words.join(' ')), 80));
  const example = part(codeOf(latest.instead ?? ''), 120);
  const text = `${from} fails here ("${part(latest.error, 90)}"). ${to} works in its place${example === to ? '' : `, as in ${example}`}.`;
  const facts = [
    'workaround',
    latest.id,
    sessions > 1 && `${sessions} sessions`,
    isoTime(latest.created_at).slice(0, 10),
  ];
  return { id: latest.id, type: 'fix', reason, line: itemLine(facts, text, []) };
}

/** Only what more than one session has run into. */
export function startingWorkarounds(store: Store, to: Listener): Item[] {
  return workaroundsOf(store, to.projectId)
    .filter(({ sessions }) => sessions > 1)
    .slice(0, MAX_WORKAROUNDS)
    .map((workaround) =>
      workaroundItem(workaround, say('needed in {sessions} sessions', { sessions: workaround.sessions })),
    );
}

export function workaroundItems(store: Store, to: Listener, line: string): Item[] {
  return workaroundsFor(store, to.projectId, line)
    .slice(0, MAX_WORKAROUNDS)
    .map((workaround) => workaroundItem(workaround, say('the command has failed before')));
}
