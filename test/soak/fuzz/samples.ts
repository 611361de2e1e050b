// The hosts' sample transcripts, changed.

import { join } from 'node:path';
import Database from 'better-sqlite3';
import { HOSTS } from '../../../core/agents/hosts/registry.ts';
import { TurnRecorder } from '../../../core/agents/turns/recorder.ts';
import { isObject } from '../../../core/base/system/objects.ts';
import { HOST_NAMES } from '../../../core/contract/host-names.ts';
import { install, jsonLines, SAMPLES } from '../../memory/observer/samples.ts';

export function changedLines(mutate, records) {
  const text = jsonLines(mutate.records(records));
  return mutate.below(8) === 0 ? mutate.text(text) : text;
}

export const parsedLines = (bytes) =>
  `${bytes}`
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

function changeCells(mutate, db) {
  const tables = db
    .prepare("SELECT name FROM pragma_table_list WHERE type = 'table' AND NOT wr AND name NOT LIKE 'sqlite%'")
    .pluck()
    .all();
  const rows = tables.flatMap((table) =>
    db
      .prepare(`SELECT rowid AS _row, * FROM "${table}"`)
      .all()
      .map((row) => [table, row]),
  );
  for (let left = 1 + mutate.below(6); left > 0; left--) {
    const [table, { _row, ...row }] = mutate.pick(rows);
    const filled = Object.keys(row).filter((name) => row[name] !== null);
    const column = mutate.pick([
      ...filled,
      ...filled.filter((name) => /^[[{]/.test(row[name])).flatMap((name) => Array(8).fill(name)),
    ]);
    const value = mutate.otherValue(row[column]);
    const cell =
      value === null || typeof value === 'string' || typeof value === 'number' ? value : JSON.stringify(value);
    try {
      db.prepare(`UPDATE "${table}" SET "${column}" = ? WHERE rowid = ?`).run(cell, _row);
    } catch (error) {
      // Nor could the host have written it.
      if (!/^SQLITE_(CONSTRAINT|MISMATCH)/.test(error.code)) throw error;
    }
  }
}

export function installChanged(box, mutate, sample) {
  if (sample.name.endsWith('.json')) return install(box, sample, JSON.stringify(mutate.json(JSON.parse(sample.bytes))));
  if (sample.name.endsWith('.jsonl')) return install(box, sample, changedLines(mutate, parsedLines(sample.bytes)));
  const path = install(box, sample);
  const db = new Database(path).exec('PRAGMA foreign_keys = OFF; PRAGMA synchronous = OFF');
  changeCells(mutate, db);
  db.close();
  return path;
}

function readRecords(box, mutate, format, { name, path, bytes }) {
  const records = name.endsWith('.json') ? [JSON.parse(bytes)] : parsedLines(bytes);
  const turns = new TurnRecorder(0, Date.now());
  const take = format.reader(turns, join(box.home, path));
  for (const record of mutate.records(mutate.records(records))) if (isObject(record)) take(record);
  return [turns];
}

function readSessions(sessions) {
  return sessions.map((session) => {
    const turns = new TurnRecorder(0, session.activeAt);
    Array.from(session.read(turns, 0));
    return turns;
  });
}

function readDatabase(mutate, format, { bytes }) {
  const db = new Database(':memory:').exec(`PRAGMA foreign_keys = OFF; ${bytes}`);
  try {
    changeCells(mutate, db);
    return readSessions(format.sessions((sql) => db.prepare(sql).all()));
  } finally {
    db.close();
  }
}

/** Every host's reader alone, which gets through far more cases than with a store behind it. */
export function readers(box) {
  const hosts = [...Map.groupBy(SAMPLES, ({ host }) => host).values()];
  async function recordersOf(mutate, sample) {
    const format = await HOSTS[sample.host].loadTranscripts();
    if (format.kind === 'files') return readRecords(box, mutate, format, sample);
    if (sample.name.endsWith('.sql')) return readDatabase(mutate, format, sample);
    return readSessions(format.sessionsInFile(installChanged(box, mutate, sample)));
  }
  return async (mutate) => {
    const sample = mutate.pick(mutate.pick(hosts));
    const recorders = await recordersOf(mutate, sample);
    const turns = recorders.flatMap((recorder) => [...recorder.takeClosed(), ...recorder.openTurn(true)]);
    JSON.stringify([turns, recorders.map((recorder) => recorder.takeAmendments(true))]);
    return turns.length > 0 ? [sample.host] : [];
  };
}

readers.mustReach = HOST_NAMES;
