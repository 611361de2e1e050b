// The first schema kept a handoff as one text, with no word of where its quotations came from.

import type Database from 'better-sqlite3';

interface Candidate {
  id: string;
  text: string;
}

interface Part {
  text: string;
  quotes?: { text: string; sources: string[] }[];
}

/** How the lines that quote a turn begin, and the turn's column that each quotes. */
const FROM_TURNS: [lead: RegExp, column: string][] = [
  [/^(?:Task|Latest request):/, 'prompt'],
  [/^Latest answer:/, 'answer'],
  [/^Last failing check:/, "iif(instr(steps, 'exitCode'), steps, '')"],
  [/^Files changed \(\d+\):/, "iif(files = '[]', '', files)"],
];

/** Quoting changed spaces, escapes and brackets, but no letter or digit. */
const letters = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '');

/** The candidates that read like the quotation. Where none does, as after an edit, it may be from any of `suspects`. */
function sourcesOf(quotation: string, candidates: Candidate[], suspects: Candidate[]): string[] {
  const quoted = letters(quotation);
  const isCut = quotation.endsWith('…"');
  const alike = candidates.filter(({ text }) => (isCut ? letters(text).startsWith(quoted) : letters(text) === quoted));
  return (alike.length > 0 ? alike : suspects).map(({ id }) => id);
}

function partsOf(db: Database.Database, text: string, sessionId: string, projectId: string): Part[] {
  const select = (sql: string, ...values: string[]) => db.prepare<string[], Candidate>(sql).all(...values);
  const parts: Part[] = [];
  for (const line of text.split('\n')) {
    const [lead, column] = FROM_TURNS.find(([opening]) => opening.test(line)) ?? [];
    const list = parts.at(-1);
    if (lead) {
      const turns = select(`SELECT id, ${column} AS text FROM turns WHERE session_id = ? AND text != ''`, sessionId);
      const quotation = line.replace(lead, '');
      const quotes = [{ text: quotation, sources: sourcesOf(quotation, turns, turns) }];
      parts.push({ text: line.slice(0, line.length - quotation.length), quotes });
    } else if (list?.text === 'Decisions:' && line.startsWith('- ')) {
      // A note may have been moved to another project since, or made global.
      const notes = 'SELECT id, content AS text FROM notes';
      const own = select(`${notes} WHERE project_id = ?`, projectId);
      const found = sourcesOf(line, own, []);
      const sources = found.length > 0 ? found : sourcesOf(line, select(notes), own);
      list.quotes = [...(list.quotes ?? []), { text: `\n${line}`, sources }];
    } else parts.push({ text: line });
  }
  return parts;
}

export function splitHandoffs(db: Database.Database): void {
  const update = db.prepare('UPDATE handoffs SET parts = ? WHERE id = ?');
  const rows = db.prepare<[], Candidate & { session_id: string; project_id: string }>(
    'SELECT id, parts AS text, session_id, project_id FROM handoffs',
  );
  for (const { id, text, session_id, project_id } of rows.all()) {
    update.run(JSON.stringify(partsOf(db, text, session_id, project_id)), id);
  }
}
