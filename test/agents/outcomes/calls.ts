import { ToolCalls } from '../../../core/agents/turns/tool-calls.ts';
import { toolUse } from '../../../core/agents/turns/tool-use.ts';

export const sh = (command, exitCode = 0, output = '') => ['Bash', { command }, { exitCode, output }];
export const edit = (path = 'a.js') => ['Edit', { file_path: path }, {}];
export const tool = (name, input, reply) => [
  name,
  input,
  { output: typeof reply === 'string' ? reply : JSON.stringify(reply) },
];

/** What a turn of these calls in /work/shop comes to. */
export function summaryOf(...calls) {
  const turn = new ToolCalls({ cwd: '/work/shop' }, () => 0);
  calls.forEach(([name, input, result], id) => {
    turn.add(`${id}`, toolUse(name, input));
    turn.settle(`${id}`, result);
    // Some hosts repeat earlier results with each new one.
    for (let earlier = 0; earlier <= id && id < 20; earlier++) turn.settle(`${earlier}`, calls[earlier][2]);
  });
  return turn.summary('');
}

export const verdictOf = (...calls) => summaryOf(...calls).verification;
