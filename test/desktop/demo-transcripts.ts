// Writes invented sessions as their hosts would, so that Mio's own observer is what reads them.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { claudeSession, jsonLines } from '../memory/observer/samples.ts';

const STEP_MS = 24_000;

function claudeTurn(session, cwd, { prompt, steps, answer, tokens }) {
  const lines = [
    session.prompt(prompt, { uuid: randomUUID() }),
    ...steps.flatMap(({ edit, run, error }) =>
      edit
        ? session.tool('Edit', { file_path: join(cwd, edit) })
        : session.tool('Bash', { command: run }, error && `Exit code 1\n${error}`),
    ),
    session.answer(answer),
  ];
  const usage = { input_tokens: tokens, output_tokens: Math.round(tokens / 30) };
  for (const { type, message } of lines)
    if (type === 'assistant') Object.assign(message, { model: 'claude-opus-5-6', usage });
  return lines;
}

function codexTurn(cwd, { prompt, steps, answer, tokens }, stamp) {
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
  const id = randomUUID();
  let time = Date.now() - minutesAgo * 60_000;
  const stamp = () => {
    time += STEP_MS;
    return new Date(time).toISOString();
  };
  const meta = { timestamp: stamp(), type: 'session_meta', payload: { id, cwd, git: { branch } } };
  const whole = turns.map((turn) => ({ steps: [], tokens: 9000 + turn.answer.length * 70, ...turn }));
  if (host === 'codex') {
    const lines = whole.flatMap((turn) => codexTurn(cwd, turn, stamp));
    box.write(`.codex/sessions/rollout-${id}.jsonl`, jsonLines([meta, ...lines]));
  } else {
    const session = claudeSession(box, { id, cwd, branch, time: stamp });
    session.write(...whole.map((turn) => claudeTurn(session, cwd, turn)));
  }
  return id;
}
