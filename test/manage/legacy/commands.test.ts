import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { copyOldHome, PRICES } from './old-home.ts';

const CLAIM = 'xfer_1788480000000_2a1b2c3d4e01';

test('the commands of the old tools pass their options on', async () => {
  const box = sandbox();
  copyOldHome(box.mioHome);
  const expected = {
    'memory record Keep receipts --tag tax --scope global': { tags: ['tax'], project: null },
    'memory query prices --kind decision --tag money': { results: [{ id: PRICES }] },
    [`memory migrate global ${PRICES}`]: { updated: [PRICES] },
    [`memory archive ${PRICES} --reason old`]: { archivedCount: 1 },
    'observer subscribe --event-type retry --topic s3': { subscription: { eventTypes: ['retry'], topic: 's3' } },
    'observer ingest t1 retry --payload {"bucket":"s3"}': { event: { payload: { bucket: 's3' } } },
    'observer digest': { count: 1 },
    [`experience confirm ${CLAIM} --no-outcome-improved`]: {
      evidence: { outcomeImproved: false, confirmedBy: 'user' },
    },
    'experience reuse m --source-agent a --target-agent b': { evidence: { reuse: true, behaviorChanged: false } },
    'task record-outcome aborted --agent-id ci': { agentUpdated: true },
    'agent register ci --capability lint': { sessionCount: 4, capabilities: ['lint'] },
    'idea generate cheaper hosting --count 2': { count: 2 },
  };
  for (const [command, result] of Object.entries(expected)) {
    expect(await box.json(command.split(' ')), command).toMatchObject(result);
  }
});
