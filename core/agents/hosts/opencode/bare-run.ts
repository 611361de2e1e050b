import { type BareRun, eventsIn, joinedText } from '../../adapter/bare-run.ts';

export const bareRun: BareRun = async ({ run }, input) => {
  const isFirstLine = /(?<![\d.])1\.\d+\.\d+/.test(await run(['--version']));
  const env = { OPENCODE_DB: ':memory:', OPENCODE_CONFIG_CONTENT: JSON.stringify({ permission: { '*': 'deny' } }) };
  const output = await run(['run', isFirstLine ? '--pure' : '--standalone', '--format', 'json'], { input, env });
  return joinedText(eventsIn(output).map(({ part }) => part));
};
