import type { OperationName } from '../../../contract/operations.ts';
import { withOldLeniency } from '../old-arguments.ts';
import { operationTool, type Tool } from '../tool.ts';

/** The 22 tools of mio-agent-runtime, and the operations behind them. */
const OLD_TOOLS: Record<string, OperationName> = {
  'mio.memory.record': 'legacy.record',
  'mio.memory.query': 'legacy.query',
  'mio.memory.analyze': 'memory.analyze',
  'mio.memory.archive': 'legacy.archive',
  'mio.memory.migrate': 'legacy.migrate',
  'mio.observer.ingest': 'traces.ingest',
  'mio.observer.subscribe': 'traces.subscribe',
  'mio.observer.digest': 'traces.digest',
  'mio.policy.check': 'legacy.policy',
  'mio.experience.reuse': 'experience.reuse',
  'mio.experience.confirm': 'experience.confirm',
  'mio.experience.list': 'experience.list',
  'mio.task.route': 'task.route',
  'mio.task.record_outcome': 'task.recordOutcome',
  'mio.agent.register': 'agent.register',
  'mio.agent.list': 'agent.list',
  'mio.agent.report': 'agent.report',
  'mio.idea.generate': 'idea.generate',
  'mio.idea.list': 'idea.list',
  'mio.evolution.report': 'evolution.report',
  'mio.evolution.suggest': 'evolution.suggest',
  'mio.phase0.report': 'phase0.report',
};

export const legacyTools: Tool[] = Object.entries(OLD_TOOLS).map(([dotted, operation]) => {
  const tool = operationTool(operation, { name: dotted.replaceAll('.', '_'), aliases: [dotted] });
  return { ...tool, input: () => withOldLeniency(tool.input()) };
});
