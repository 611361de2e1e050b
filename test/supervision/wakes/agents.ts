// Stand-ins for hosts: they call the hook door in this process, so that a test can move the clock.

import { hook as claude } from '../../../core/agents/hosts/claude-code/hook.ts';
import { hook as codex } from '../../../core/agents/hosts/codex/hook.ts';
import { hook as gemini } from '../../../core/agents/hosts/gemini/hook.ts';
import { ensureProject } from '../../../core/base/projects/identity.ts';
import { newId } from '../../../core/base/system/ids.ts';
import { decoded, verbatim, word } from '../../../core/contract/message.ts';
import { respond } from '../../../core/doors/hook/respond.ts';
import { digestTurn } from '../../../core/memory/observer/turn-indexing.ts';
import { recordEvent } from '../../../core/supervision/events/record-event.ts';
import { endTelling, newTelling } from '../../../core/supervision/events/telling.ts';
import { claimWake } from '../../../core/supervision/wakes/claim.ts';

const HOSTS = {
  'claude-code': { protocol: claude, prompt: 'UserPromptSubmit', stop: 'Stop' },
  codex: { protocol: codex, prompt: 'UserPromptSubmit', stop: 'Stop' },
  gemini: { protocol: gemini, prompt: 'BeforeAgent', stop: 'AfterAgent' },
};

/** For hooks that run as processes, which would otherwise give up on a busy machine. */
export const PATIENT = { MIO_HOOK_TIMEOUT_MS: '60000' };

export const IN_TERMINAL = { CLAUDE_CODE_ENTRYPOINT: 'cli' };

/** A hook's call whose answer reaches the host, unless that is said not to. */
export function answerOf({ mio }, run, isThrough = true) {
  const telling = newTelling();
  const answer = respond(mio, { deadline: Number.POSITIVE_INFINITY, telling, ...run });
  endTelling(mio.machine, telling, isThrough);
  return answer;
}

export function agent(box, host, sessionId, cwd = box.project) {
  const { protocol, ...names } = HOSTS[host];
  function send(event, more = {}) {
    const payload = { session_id: sessionId, cwd, hook_event_name: event, ...more };
    return answerOf(box, { host, protocol, payload });
  }
  const context = (event, more) => send(event, more)?.hookSpecificOutput.additionalContext ?? '';
  const self = {
    host,
    sessionId,
    send,
    start: (source = 'startup') => context('SessionStart', { source }),
    prompt: (prompt = 'go on', more = {}) => context(names.prompt, { prompt, ...more }),
    edit: (file_path, more = {}) => context('PostToolUse', { tool_name: 'Edit', tool_input: { file_path }, ...more }),
    stop: (more) => send(names.stop, more),
    end: () => send('SessionEnd'),
    /** Lets time pass, and returns the text of the wake that is then due. */
    wakeAfter(seconds, isThrough = true) {
      box.clock.offset += seconds * 1000;
      const telling = newTelling();
      const wake = claimWake(box.mio, sessionId, telling);
      endTelling(box.machine, telling, isThrough);
      return wake?.text;
    },
    /** As `wakeAfter`, and takes the turn that the wake begins. */
    turnAfter(seconds) {
      const text = self.wakeAfter(seconds);
      if (text) self.prompt(text);
      if (text) self.stop();
      return text;
    },
  };
  return self;
}

export function idleAgent(box, host, sessionId, cwd) {
  const session = agent(box, host, sessionId, cwd);
  session.start();
  return session;
}

/** A job's record without a process. */
export function job(box, owner, name = 'build') {
  const { store, machine } = box.mio;
  const id = newId('job');
  const projectId = ensureProject(box.mio, box.project).id;
  store.write('jobs', () =>
    store.run(
      `INSERT INTO jobs (id, name, command, cwd, project_id, status, owner_host, owner_session, started_at)
       VALUES (?, ?, 'make all', ?, ?, 'running', ?, ?, ?)`,
      ...[id, name, box.project, projectId, owner?.host ?? null, owner?.sessionId ?? null, machine.now()],
    ),
  );
  const emit = (type, text, more) =>
    recordEvent(box.mio, {
      type,
      source: 'job',
      sourceId: id,
      sourceName: name,
      text: verbatim(text),
      projectId,
      ...more,
    });
  return {
    id,
    emit,
    exit(exitCode, output = '', data = {}) {
      store.write('jobs', () => store.run("UPDATE jobs SET status = 'exited' WHERE id = ?", id));
      const lines = output.split('\n').filter(Boolean);
      return emit('exit', `${name} ended.`, { data: { status: 'exited', exitCode, lines, ...data } });
    },
  };
}

export function turn(box, session, facts = {}) {
  const { store, machine } = box.mio;
  const row = {
    id: newId('turn'),
    project_id: ensureProject(box.mio, box.project).id,
    host: session.host,
    session_id: session.sessionId,
    origin: 'user',
    title: 'A task',
    prompt: 'A task',
    answer: '',
    outcome: 'success',
    verification: 'unchecked',
    tool_calls: 0,
    tool_errors: 0,
    input_tokens: 0,
    output_tokens: 0,
    cwd: box.project,
    started_at: machine.now(),
    ended_at: machine.now(),
    updated_at: machine.now(),
    ...facts,
    steps: JSON.stringify(facts.steps ?? []),
    files: JSON.stringify(facts.files ?? []),
  };
  const columns = Object.keys(row);
  store.write('turns', () =>
    store.run(`INSERT INTO turns (${columns}) VALUES (${columns.map((name) => `@${name}`)})`, row),
  );
  box.clock.offset += 10;
}

/** An earlier turn of another agent, in which `remedy` made a failing command pass. */
export function learnFix(box, error, remedy) {
  const ran = (command, exitCode) => ({ type: 'command', command, exitCode, ...(exitCode && { error }) });
  const steps = [ran('npm test', 1), ran(remedy, 0), ran('npm test', 0)];
  turn(box, { host: 'hermes', sessionId: 'old' }, { id: 'turn_fix', steps, started_at: 1, ended_at: 2 });
  box.mio.store.write('turns', () => digestTurn(box.mio, 'turn_fix'));
}

export const eventsOf = (box, type) =>
  box.mio.store
    .all('SELECT * FROM events WHERE type = ?', type)
    .map((row) => ({ ...row, text: word(decoded(row.text)) }));
