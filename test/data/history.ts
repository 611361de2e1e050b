import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Writes a Claude Code session of finished turns, each `[prompt, answer]`, a minute apart from `start`. */
export function writeSession(box, sessionId, turns, { cwd = box.project, start = Date.now() - 3_600_000 } = {}) {
  const lines = turns.flatMap(([prompt, text], n) => {
    const line = { sessionId, cwd, timestamp: new Date(start + n * 60_000).toISOString() };
    const answer = {
      id: `msg-${sessionId}-${n}`,
      role: 'assistant',
      content: [{ type: 'text', text }],
      stop_reason: 'end_turn',
    };
    return [
      {
        ...line,
        uuid: `${sessionId}-q${n}`,
        type: 'user',
        turnOrigin: 'human',
        message: { role: 'user', content: prompt },
      },
      { ...line, uuid: `${sessionId}-a${n}`, type: 'assistant', message: answer },
    ];
  });
  return box.write(
    `.claude/projects/shop/${sessionId}.jsonl`,
    lines.map((line) => `${JSON.stringify(line)}\n`).join(''),
  );
}

/** The files in MIO_HOME whose bytes hold `word`. Closing a file drops this process's SQLite locks on it. */
export function filesHolding(box, word) {
  box.mio.close();
  return readdirSync(box.mioHome, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(word))
    .map(({ name }) => name);
}
