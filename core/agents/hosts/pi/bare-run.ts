import type { BareRun } from '../../adapter/bare-run.ts';

const WITHOUT = ['session', 'tools', 'extensions', 'mcp', 'skills', 'context-files', 'prompt-templates'];

export const bareRun: BareRun = ({ run }, input) => run(['-p', ...WITHOUT.map((part) => `--no-${part}`)], { input });
