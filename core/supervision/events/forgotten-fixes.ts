import type { Store } from '../../base/store/store.ts';
import { oneLine } from '../../base/system/text.ts';

const OPENING = 'The same error was fixed before (';

/** The line by which an event quotes a fix. */
export const fixLine = ({ id, summary }: { id: string; summary: string }): string =>
  `${OPENING}${id}): ${oneLine(summary)}`;

/** Takes the fixes that no longer exist out of the events and episodes that quote them. Call it inside a write. */
export function dropForgottenFixes(store: Store): void {
  const isGone = "data ->> 'fixId' IS NOT NULL AND data ->> 'fixId' NOT IN (SELECT id FROM fixes)";
  store.run(`UPDATE events SET data = json_remove(data, '$.fix', '$.fixId') WHERE ${isGone}`);
  for (const table of ['events', 'episodes']) {
    const quoting = store.all<{ id: string; text: string }>(
      `SELECT id, text FROM ${table} WHERE instr(text, ?)`,
      OPENING,
    );
    for (const { id, text } of quoting) {
      const kept = text.split('\n').filter((line) => {
        const fixId = line.split(OPENING)[1]?.split(')')[0];
        return fixId === undefined || store.get('SELECT 1 FROM fixes WHERE id = ?', fixId);
      });
      store.run(`UPDATE ${table} SET text = ? WHERE id = ?`, kept.join('\n'), id);
    }
  }
}
