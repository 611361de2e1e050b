import type { BareRun } from '../../adapter/bare-run.ts';
import { items, parseFields, text } from '../../turns/fields.ts';

export const bareRun: BareRun = async ({ run }, input) => {
  const isFirstLine = /(?<![\d.])1\.\d+\.\d+/.test(await run(['--version']));
  const env = { OPENCODE_DB: ':memory:', OPENCODE_CONFIG_CONTENT: JSON.stringify({ permission: { '*': 'deny' } }) };
  const output = await run(['run', isFirstLine ? '--pure' : '--standalone', '--format', 'json'], { input, env });
  const parts = items(output.split('\n').map((line) => parseFields(line)?.part));
  return parts.map((part) => (part.type === 'text' ? text(part.text) : '')).join('');
};
