// node write.ts HOME MEGABYTES writes Claude Code transcripts for the speed benchmarks, the same ones each time.
// Counts and lengths follow two real histories, with which docs/benchmarks.md compares them.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { below, hex, name, pick, random, skewed, sourcePath, times, topic, uuid } from './texts.ts';
import { toolCall } from './tools.ts';

const PROJECTS = 12;
const FIRST_DAY = Date.UTC(2025, 0, 1);
const SESSION_GAP_MS = 40 * 60_000;
const SHARES = { delegated: 0.012, thinking: 0.6, remark: 0.3, compacted: 0.04, shortReply: 0.15 };
const SHORT_REPLIES = ['yes', 'go on', 'commit and push', 'try again', 'run the tests', 'ok, do that'];
const OPENINGS = ['Can you check', 'Fix', 'Why does this happen in', 'Add a test for', 'Please simplify', 'Look at'];

const signatures = times(200, () => Buffer.from(hex(skewed(250, 700))).toString('base64'));

class Transcript {
  lines = [];
  #parentUuid = null;
  #session;
  #common;

  constructor(session, agentId = undefined) {
    const { cwd, sessionId } = session;
    this.#session = session;
    this.#common = { isSidechain: Boolean(agentId), userType: 'external', cwd, sessionId, agentId };
  }

  add(type, fields) {
    this.#session.time += 200 + below(6000);
    const stamp = { uuid: uuid(), timestamp: new Date(this.#session.time).toISOString() };
    const head = { parentUuid: this.#parentUuid, ...this.#common, version: '2.1.38', gitBranch: 'main' };
    this.lines.push(JSON.stringify({ ...head, type, ...fields, ...stamp }));
    this.#parentUuid = stamp.uuid;
  }

  user(content, fields = {}) {
    this.add('user', { message: { role: 'user', content }, ...fields });
  }

  /** One response of the model, which takes a line for each of its blocks. */
  respond(blocks, stop_reason) {
    const thought = { type: 'thinking', thinking: this.#session.prose(skewed(150, 700)), signature: pick(signatures) };
    const usage = {
      input_tokens: 3,
      cache_creation_input_tokens: below(9000),
      cache_read_input_tokens: below(150_000),
      cache_creation: { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: below(9000) },
      output_tokens: below(600),
      service_tier: 'standard',
    };
    const message = { model: 'claude-opus-4-6', id: `msg_${hex(24)}`, type: 'message', role: 'assistant', usage };
    const requestId = `req_${hex(24)}`;
    for (const block of random() < SHARES.thinking ? [thought, ...blocks] : blocks) {
      const stop = block === blocks.at(-1) ? stop_reason : null;
      this.add('assistant', { message: { ...message, content: [block], stop_reason: stop }, requestId });
    }
  }

  call({ name, input, text, details, isError }) {
    const id = `toolu_${hex(24)}`;
    const remarks = random() < SHARES.remark ? [{ type: 'text', text: this.#session.prose(skewed(95, 280)) }] : [];
    this.respond([...remarks, { type: 'tool_use', id, name, input }], 'tool_use');
    this.user([{ tool_use_id: id, type: 'tool_result', content: text, is_error: isError }], { toolUseResult: details });
  }

  answer(text) {
    this.respond([{ type: 'text', text }], 'end_turn');
  }
}

/** A sub-agent's work is a turn in a file of its own. */
function delegate(session) {
  const [agentId, prompt, report] = [hex(7), session.prose(skewed(900, 2000)), session.prose(skewed(3000, 5000))];
  const agent = new Transcript(session, agentId);
  agent.user(prompt);
  for (let calls = skewed(10, 25); calls > 0; calls--) agent.call(toolCall(session));
  agent.answer(report);
  session.files.set(join(session.sessionId, 'subagents', `agent-${agentId}.jsonl`), agent);
  session.turns++;
  const content = [{ type: 'text', text: report }];
  const input = { description: session.prose(25), prompt, subagent_type: 'general-purpose' };
  return { name: 'Task', input, text: content, details: { status: 'completed', prompt, agentId, content } };
}

function addTurn(session, main, prompt) {
  main.user(prompt, { permissionMode: 'default' });
  for (let calls = skewed(5.5, 27) - 1; calls > 0; calls--)
    main.call(random() < SHARES.delegated ? delegate(session) : toolCall(session));
  if (random() < SHARES.compacted) {
    main.add('system', { subtype: 'compact_boundary', content: 'Conversation compacted' });
    main.user(session.prose(skewed(11_000, 14_000)), { isCompactSummary: true });
  }
  main.answer(session.prose(skewed(550, 1900)));
  main.add('system', { subtype: 'turn_duration', durationMs: below(200_000) });
  session.turns++;
}

function makeSession(number) {
  const cwd = `/home/dev/project${number % PROJECTS}`;
  const paths = times(12, () => `${cwd}/${sourcePath()}`);
  const time = FIRST_DAY + number * SESSION_GAP_MS;
  const session = { cwd, sessionId: uuid(), time, prose: topic(), file: () => pick(paths), files: new Map(), turns: 0 };
  const main = new Transcript(session);
  const request = () => `${pick(OPENINGS)} ${name()}: ${session.prose(skewed(75, 500))}`;
  const subject = `${name()} ${name()} ${session.prose(60)}`;
  addTurn(session, main, `${pick(OPENINGS)} ${subject}`);
  for (let turns = skewed(5, 16) - 1; turns > 0; turns--)
    addTurn(session, main, random() < SHARES.shortReply ? pick(SHORT_REPLIES) : request());
  session.files.set(`${session.sessionId}.jsonl`, main);
  return {
    ...session,
    question: `what did we do about ${subject
      .match(/\w{4,}/g)
      .slice(0, 5)
      .join(' ')}`,
  };
}

/** Fills `home`/.claude. Answers the number of turns, sub-agents' included, and a question on each session. */
function writeHistory(home, megabytes) {
  const history = { turns: 0, questions: [] };
  for (let bytes = 0; bytes < megabytes * 1e6; ) {
    const { cwd, sessionId, files, turns, question } = makeSession(history.questions.length);
    for (const [file, { lines }] of files) {
      const path = join(home, '.claude/projects', cwd.replaceAll('/', '-'), file);
      const content = Buffer.from(`${lines.join('\n')}\n`);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
      bytes += content.length;
    }
    history.turns += turns;
    history.questions.push({ question, sessionId, cwd });
  }
  return history;
}

const [home, megabytes] = process.argv.slice(2);
console.log(JSON.stringify(writeHistory(home, Number(megabytes))));
