// Writes invented sessions as their hosts would, so that Mio's own observer is what reads them.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';

const STEP_MS = 24_000;

function claudeTurn({ id, cwd, branch }, { prompt, steps, answer, tokens }, stamp) {
  const line = (type, message, more = {}) => {
    const place = { sessionId: id, cwd, gitBranch: branch, uuid: randomUUID(), timestamp: stamp() };
    return { type, message: { role: type, ...message }, ...place, ...more };
  };
  const usage = { input_tokens: tokens, output_tokens: Math.round(tokens / 30) };
  const reply = (block, stop_reason) =>
    line('assistant', { id: randomUUID(), model: 'claude-opus-5-6', content: [block], stop_reason, usage });
  return [
    line('user', { content: prompt }, { promptId: randomUUID() }),
    ...steps.flatMap(({ edit, run, error }) => {
      const call = randomUUID();
      const use = edit
        ? { name: 'Edit', input: { file_path: join(cwd, edit) } }
        : { name: 'Bash', input: { command: run } };
      const result = { content: error ? `Exit code 1\n${error}` : 'ok', is_error: Boolean(error) };
      return [
        reply({ type: 'tool_use', id: call, ...use }, 'tool_use'),
        line('user', { content: [{ type: 'tool_result', tool_use_id: call, ...result }] }),
      ];
    }),
    reply({ type: 'text', text: answer }, 'end_turn'),
  ];
}

function codexTurn({ cwd }, { prompt, steps, answer, tokens }, stamp) {
  const turn_id = randomUUID();
  const event = (type, fields) => ({ timestamp: stamp(), type: 'event_msg', payload: { type, turn_id, ...fields } });
  const item = (type, fields) => event('item_completed', { item: { type, id: randomUUID(), ...fields } });
  const usage = { input_tokens: tokens * (steps.length + 1), output_tokens: Math.round(tokens / 8) };
  return [
    event('task_started'),
    { timestamp: stamp(), type: 'turn_context', payload: { turn_id, cwd, model: 'gpt-5.5' } },
    item('UserMessage', { content: [{ type: 'text', text: prompt }] }),
    ...steps.map(({ edit, run, error }) =>
      edit
        ? item('FileChange', { changes: { [join(cwd, edit)]: {} } })
        : item('CommandExecution', {
            command: ['/bin/bash', '-lc', run],
            exit_code: error ? 1 : 0,
            aggregated_output: error,
          }),
    ),
    item('AgentMessage', { content: [{ type: 'Text', text: answer }] }),
    event('token_count', { info: { total_token_usage: { total_tokens: tokens }, last_token_usage: usage } }),
    event('task_complete', { last_agent_message: answer }),
  ];
}

/** A turn is `{prompt, steps, answer}`, and a step `{edit: path}` or `{run: command, error?}`. Returns the session's id. */
export function writeSession(box, { host, cwd = box.project, branch = 'main', minutesAgo = 30, turns }) {
  const session = { id: randomUUID(), cwd, branch };
  let time = Date.now() - minutesAgo * 60_000;
  const stamp = () => {
    time += STEP_MS;
    return new Date(time).toISOString();
  };
  const write = host === 'codex' ? codexTurn : claudeTurn;
  const meta = { timestamp: stamp(), type: 'session_meta', payload: { id: session.id, cwd, git: { branch } } };
  const lines = turns.flatMap((turn) =>
    write(session, { steps: [], tokens: 9000 + turn.answer.length * 70, ...turn }, stamp),
  );
  const [path, all] =
    host === 'codex'
      ? [`.codex/sessions/rollout-${session.id}.jsonl`, [meta, ...lines]]
      : [`.claude/projects/${cwd.replace(/\W/g, '-')}/${session.id}.jsonl`, lines];
  box.write(path, all.map((line) => `${JSON.stringify(line)}\n`).join(''));
  return session.id;
}
