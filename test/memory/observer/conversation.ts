import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { jsonLines, observeOnce, storedTurns } from './samples.ts';

export const refusal = (words) =>
  `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${words}`;

/** A Claude Code session whose lines are linked as the host links them. Setting `last` rewinds it. */
export function conversation(box, { id = randomUUID(), agentId, began = Date.now() - 3_600_000, ...common } = {}) {
  const path = join(
    box.home,
    '.claude/projects/work',
    agentId ? `${id}/subagents/agent-${agentId}.jsonl` : `${id}.jsonl`,
  );
  let written = 0;
  const talk = {
    id,
    path,
    lines: [],
    last: null,
    now: () => began + 1000 * talk.lines.length,
    raw(line) {
      talk.lines.push(line);
      return talk;
    },
    line(fields) {
      const [parentUuid, uuid, timestamp] = [talk.last, randomUUID(), new Date(talk.now()).toISOString()];
      talk.last = uuid;
      return talk.raw({ parentUuid, uuid, timestamp, sessionId: id, cwd: box.project, ...common, ...fields });
    },
    ask: (content, more) => talk.line({ type: 'user', message: { content }, ...more }),
    reply: (content, stop_reason, usage) =>
      talk.line({ type: 'assistant', message: { id: randomUUID(), content, stop_reason, usage } }),
    explain: (text) => talk.reply([{ type: 'text', text }], 'tool_use'),
    answer: (text, usage) => talk.reply([{ type: 'text', text }], 'end_turn', usage),
    turn: (prompt, answer = 'Done.') => talk.ask(prompt).answer(answer),
    tool(name, input, content = 'ok', { failed = false, ...more } = {}) {
      const call = randomUUID();
      talk.reply([{ type: 'tool_use', id: call, name, input }], 'tool_use');
      return talk.ask([{ type: 'tool_result', tool_use_id: call, content, is_error: failed }], more);
    },
    queue: (operation, content) => talk.raw({ type: 'queue-operation', operation, content }),
    compact: (summary) =>
      talk
        .line({ type: 'system', subtype: 'compact_boundary', parentUuid: null })
        .ask(`This session is being continued.\nAnalysis:\nMusing.\nSummary:\n${summary}`, { isCompactSummary: true }),
    save() {
      mkdirSync(dirname(path), { recursive: true });
      appendFileSync(path, jsonLines(talk.lines.slice(written)));
      written = talk.lines.length;
      return talk;
    },
    /** Appends what is new, and gives all stored turns. */
    async read() {
      talk.save();
      await observeOnce(box, { host: 'claude-code' });
      return storedTurns(box);
    },
  };
  return talk;
}

export const found = async (box, query) => (await box.invoke('memory.search', { query, all: true })).results;
