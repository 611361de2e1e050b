// The first schema kept an event's summary, fix and output in one text. These are its exact sentences.

import type Database from 'better-sqlite3';

interface Stored {
  id: number | string;
  type: string;
  source: string;
  source_name: string;
  text: string;
  data: string;
}

type Content = { text: string; facts: object };

function splitOutput(text: string): Content {
  const lines = text.split('\n');
  const omitted = /^… and ([\d,]+) more lines?$/.exec(lines.at(-1) ?? '')?.[1];
  const facts = omitted ? { lines: lines.slice(0, -1), omitted: Number(omitted.replaceAll(',', '')) } : { lines };
  return { text: '', facts };
}

function split({ type, source, source_name: name, text }: Stored): Content {
  if (type === 'match' || type === 'output') return splitOutput(text);
  if (type !== 'exit' && !(type === 'reminder' && source === 'job')) {
    return { text, facts: {} };
  }
  const lines = text.split('\n');
  const summary = lines.splice(0, name.split('\n').length).join('\n');
  const [, fixId, fix] = /^The same error was fixed before \((\w+)\): (.*)/.exec(lines[0] ?? '') ?? [];
  return { text: summary, facts: { fixId, fix, lines: lines.slice(fixId ? 1 : 0) } };
}

function splitRows(db: Database.Database, table: string, type: string): void {
  const update = db.prepare(`UPDATE ${table} SET text = ?, data = ? WHERE id = ?`);
  const rows = db.prepare<[], Stored>(`SELECT id, ${type} AS type, source, source_name, text, data FROM ${table}`);
  for (const row of rows.all()) {
    const { text, facts } = split(row);
    update.run(text, JSON.stringify({ ...facts, ...JSON.parse(row.data) }), row.id);
  }
}

export function splitEvents(db: Database.Database): void {
  db.exec(`
UPDATE episodes SET event_type = iif(source = 'job', 'exit', iif(kind = 'outcome-unknown', 'degraded', kind));
UPDATE episodes SET event_type = latest.type, data = latest.data
  FROM (SELECT episode_id, type, data, max(id) FROM events WHERE type != 'reminder' GROUP BY episode_id) AS latest
  WHERE latest.episode_id = episodes.id;
`);
  splitRows(db, 'episodes', 'event_type');
  splitRows(db, 'events', 'type');
}
