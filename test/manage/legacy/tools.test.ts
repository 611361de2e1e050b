import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { addRecord, addTurn, failed } from '../insights/turns.ts';

const OLD_NAMES = Object.entries({
  memory: 'record query analyze archive migrate',
  observer: 'ingest subscribe digest',
  policy: 'check',
  experience: 'reuse confirm list',
  task: 'route record_outcome',
  agent: 'register list report',
  idea: 'generate list',
  evolution: 'report suggest',
  phase0: 'report',
}).flatMap(([group, names]) => names.split(' ').map((name) => `mio.${group}.${name}`));

/** A sidecar configured as the old installer did it. */
async function agent(box, agentId, args = []) {
  return box.mcp({ args, env: { MIO_CONTEXT: JSON.stringify({ agentId, sessionId: `${agentId}-session` }) } });
}

test('all 22 tools are listed with their arguments, and reachable through "more"', async () => {
  const { client, call } = await agent(sandbox(), 'codex', ['--tools', 'all']);
  const listed = new Map((await client.listTools()).tools.map((tool) => [tool.name, tool]));
  expect(OLD_NAMES).toHaveLength(22);
  for (const name of OLD_NAMES) {
    const tool = listed.get(name.replaceAll('.', '_'));
    expect(Object.keys(tool.inputSchema.properties).length, name).toBeGreaterThan(0);
    expect((await call('more', { tool: name })).name).toBe(tool.name);
  }
  expect(listed.get('mio_memory_query').inputSchema.required).toEqual(['query']);
  expect(await call('more', { tool: 'mio.agent.list', arguments: {} })).toEqual({ count: 0, agents: [] });
});

test('memory: record, query, analyze, archive and migrate', async () => {
  const box = sandbox();
  const { call } = await agent(box, 'codex');
  const content = 'Refunds go through the payment gateway within three working days';
  const note = await call('mio.memory.record', { content, kind: 'decision', tags: ['money'], source: 'review' });
  expect(note).toMatchObject({ content, tags: ['money'], project: 'shop-api', scope: 'project', source: 'review' });
  const twin = await call('mio.memory.record', { content: `${content} normally` });
  const turn = addTurn(box, { host: 'opencode', answer: 'Rotated the webhook certificate.' });

  expect(await call('mio.memory.query', { query: 'refunds', kind: 'decision', tags: ['money'] })).toMatchObject({
    query: 'refunds',
    project: 'shop-api',
    scope: 'project',
    count: 1,
    results: [{ id: note.id, kind: 'decision', content }],
  });
  expect((await call('mio.memory.query', { query: 'webhook certificate' })).results).toMatchObject([
    { id: turn, source: 'opencode-observer', content: expect.stringContaining('Rotated') },
  ]);
  expect(await call('mio.memory.analyze')).toMatchObject({
    total: 2,
    byKind: { decision: 1, note: 1 },
    duplicates: [{ size: 2, records: [{ id: twin.id }, { id: note.id }] }],
  });

  expect(await call('mio.memory.archive', { ids: [twin.id, 'mem_none'], reason: 'twin' })).toMatchObject({
    archived: [twin.id],
    archivedCount: 1,
    notFound: ['mem_none'],
  });
  expect((await call('mio.memory.query', { query: 'refunds' })).count).toBe(1);
  expect((await call('mio.memory.archive', { ids: [twin.id], restore: true })).archived).toEqual([twin.id]);

  expect((await call('mio.memory.migrate', { ids: [note.id], scope: 'global' })).updated).toEqual([note.id]);
  expect((await call('mio.memory.migrate', { ids: [note.id], scope: 'global' })).unchanged).toEqual([note.id]);
  expect((await call('mio.memory.query', { query: 'refunds', scope: 'global' })).results).toMatchObject([
    { id: note.id, project: null, scope: 'global', migratedFrom: 'shop-api' },
  ]);
});

test('arguments are taken as loosely as before, and any word names a project', async () => {
  const box = sandbox();
  const { call } = await agent(box, 'codex');
  const loose = { tags: 'a, b', kind: null, scope: 'Project', importance: 3, project: 'ledger' };
  expect(await call('mio.memory.record', { content: 'Invoices have no gaps', ...loose })).toMatchObject({
    tags: ['a', 'b'],
    kind: 'note',
    project: 'ledger',
  });
  const count = async (project) => (await call('mio.memory.query', { query: 'invoices', limit: '999', project })).count;
  expect([await count('ledger'), await count(''), await count('never-heard-of')]).toEqual([1, 0, 0]);
  expect((await box.invoke('projects.list')).projects.map(({ name }) => name)).not.toContain('never-heard-of');
  expect((await call('mio.memory.record', { content: ' ' })).error.message).toBe('content: is required');
  expect((await call('mio.task.record_outcome', { outcome: 'great' })).error.code).toBe('invalid_input');
});

test('a secret is stored from no field, and a remark may have any shape', async () => {
  const box = sandbox();
  const { call } = await agent(box, 'codex');
  const key = `sk-ant-${'Ab1'.repeat(12)}`;
  const keyIn = (fields) => Object.fromEntries(fields.split(' ').map((field) => [field, key]));
  const flags = { reuse: true, behaviorChanged: true, outcomeImproved: true };
  for (const [tool, input] of Object.entries({
    'observer.ingest': keyIn('trace_id event_type outcome agent host payload'),
    'observer.subscribe': keyIn('eventTypes topic'),
    'agent.register': keyIn('agentId hostType capabilities'),
    'experience.reuse': { ...keyIn('sourceAgent targetAgent experienceId notes'), ...flags },
    'task.record_outcome': { ...keyIn('task summary agentId traceId'), outcome: 'success', verification: { key } },
    'idea.generate': { ...keyIn('goal constraints'), context: { key } },
    'memory.record': keyIn('content kind tags source'),
  })) {
    expect((await call(`mio.${tool}`, input)).error, tool).toBeUndefined();
  }
  const { path } = await box.invoke('data.export', { path: 'all.jsonl' });
  expect(readFileSync(path, 'utf8')).not.toMatch(/ab1ab1/i);
});

test('observer: reported events and those of turns are each delivered once', async () => {
  const box = sandbox();
  const { call } = await agent(box, 'opencode');
  expect(await call('mio.observer.digest')).toMatchObject({ agent: 'opencode', subscriptionCount: 0, events: [] });
  const { subscription } = await call('mio.observer.subscribe', { eventTypes: ['task_outcome', 'ERROR'] });
  const again = await call('mio.observer.subscribe', { eventTypes: ['error', 'task_outcome'] });
  expect(again.subscription.id).toBe(subscription.id);

  const turn = addTurn(box, { steps: [failed('npm test', 'Error: no such table')], verification: 'failed' });
  const payload = { tool: 'deploy', password: 'hunter2-is-my-secret' };
  const { event } = await call('mio.observer.ingest', { trace_id: 't1', event_type: 'error', payload });
  await call('mio.observer.ingest', { trace_id: 't1', event_type: 'tool_call' });
  expect(event).toMatchObject({ trace_id: 't1', agent: 'opencode', payload: { password: '[redacted]' } });

  expect((await call('mio.observer.digest', { limit: 2 })).events).toMatchObject([
    { event_type: 'error', agent: 'codex', payload: { command: 'npm test', turnId: turn } },
    { event_type: 'task_outcome', outcome: 'success', payload: { summary: 'Done.', verification: 'failed' } },
  ]);
  expect((await call('mio.observer.digest')).events).toEqual([event]);
  expect((await call('mio.observer.digest')).count).toBe(0);
});

test('policy.check joins observed commands, reported events and known dangers', async () => {
  const box = sandbox();
  const { call } = await agent(box, 'codex');
  const check = (action) => call('mio.policy.check', { action, context: 'unused' });
  expect(await check('rotate signing keys')).toMatchObject({ total: 0, risk: null, riskLevel: 'unknown' });
  for (const outcome of ['failure', 'failure', 'success']) {
    await call('mio.task.record_outcome', { outcome, task: 'Rotate the signing keys' });
  }
  expect(await check('rotate signing keys')).toMatchObject({
    total: 3,
    failures: 2,
    risk: 0.667,
    riskLevel: 'high',
    outcomeCounts: { failure: 2, success: 1 },
    guidance: { hardGate: false },
  });
  expect((await check('task summary')).total).toBe(0);
  addTurn(box, { steps: [failed('npm run migrate', 'Error: locked')] });
  expect((await check('npm run migrate')).failureExamples).toMatchObject([
    { summary: 'npm run migrate: Error: locked' },
  ]);
  expect((await check('git push --force origin main')).riskLevel).toBe('high');
});

test('experience: a recall and a passing check make a claim, and confirming it lifts the note', async () => {
  const box = sandbox();
  const [codex, opencode] = await Promise.all([agent(box, 'codex'), agent(box, 'opencode')]);
  const { call } = opencode;
  const useful = await codex.call('mio.memory.record', { content: 'Webhook retries need backoff', tags: ['net'] });
  await box.invoke('memory.record', { content: 'Webhook retries need jitter', tags: ['ops'] });
  const firstResult = async () => (await codex.call('mio.memory.query', { query: 'webhook retries' })).results[0].id;
  expect(await firstResult()).not.toBe(useful.id);

  await call('mio.memory.query', { query: 'backoff' });
  expect((await call('mio.experience.list')).total).toBe(0);
  const traceId = addTurn(box, { host: 'opencode', session_id: 'opencode-session', verification: 'passed' });
  const { records } = await call('mio.experience.list', { status: 'pending' });
  expect(records).toMatchObject([
    { source: 'auto_claim', sourceAgent: 'codex', targetAgent: 'opencode', experienceId: useful.id, traceId },
  ]);
  expect(await call('mio.experience.confirm', { id: records[0].id })).toMatchObject({
    confirmed: true,
    evidence: { behaviorChanged: true, confirmedBy: 'agent' },
    phase0: { status: 'in_progress', passed: false },
  });
  expect(await firstResult()).toBe(useful.id);
  expect((await call('mio.task.route', { task: 'webhook retries' })).routes).toMatchObject([
    { experienceId: useful.id, confirmed: true, sourceAgents: ['codex'], memory: { content: useful.content } },
  ]);

  const flags = { reuse: 'true', behaviorChanged: true, outcomeImproved: 'false' };
  const report = { sourceAgent: 'codex', targetAgent: 'pi', experienceId: useful.id, ...flags };
  const { evidence } = await call('mio.experience.reuse', report);
  expect(evidence).toMatchObject({ source: 'agent_report', reuse: true, outcomeImproved: false });
  expect((await call('mio.experience.confirm', { id: evidence.id })).error.message).toContain('auto_claim');
  expect((await call('mio.experience.list', { status: 'verified' })).total).toBe(1);
});

test('a reported success claims what the agent had recalled', async () => {
  const box = sandbox();
  const note = await box.invoke('memory.record', { content: 'Deploys need the VPN' }, { host: 'codex' });
  const { call } = await agent(box, 'deployer');
  await call('mio.memory.query', { query: 'deploys' });
  expect((await call('mio.task.record_outcome', { outcome: 'failure' })).autoClaims).toBeUndefined();
  expect(await call('mio.task.record_outcome', { outcome: 'success', traceId: 'run-7' })).toMatchObject({
    recorded: true,
    event: { trace_id: 'run-7', agent: 'deployer' },
    agentUpdated: false,
    autoClaims: [{ experienceId: note.id, behaviorChanged: false }],
  });
});

test('agents, routing and reports rest on checks, and need no registration', async () => {
  const box = sandbox();
  const { call } = await agent(box, 'pi');
  expect((await call('mio.phase0.report')).status).toBe('not_started');
  addRecord(box, 'codex', 'Add a database migration for orders', 6, 6);
  addRecord(box, 'gemini', 'Write the database migration for users', 1, 5);
  expect(await call('mio.agent.register', { agentId: 'ci', capabilities: ['deploy'] })).toMatchObject({
    registered: true,
  });
  expect(await call('mio.agent.register', { agentId: 'ci' })).toMatchObject({
    registered: false,
    sessionCount: 2,
    capabilities: ['deploy'],
  });
  expect((await call('mio.agent.list')).agents.map(({ agentId }) => agentId).sort()).toEqual(['ci', 'codex', 'gemini']);
  expect((await call('mio.agent.report', { agentId: 'gemini' })).reports).toMatchObject([
    { active: true, taskOutcomes: { total: 5, successRate: 100, verification: { sampleSize: 5, passRate: 20 } } },
  ]);
  expect(await call('mio.task.route', { task: 'database migration for refunds' })).toMatchObject({
    recommendation: { agent: 'codex', sampleSize: 11 },
    agentHealth: { degraded: [{ agent: 'gemini', successRate: 20 }] },
  });

  const report = await call('mio.evolution.report', { period: '24h' });
  expect(report.ecosystem).toMatchObject({ agents: 3, totalTasks: 11 });
  expect(report.agentPerformance.map(({ agentId }) => agentId)).toEqual(['codex', 'gemini', 'ci']);
  expect(report.agentPerformance[2].tasks.evidence).toContain('not enough evidence');
  expect((await call('mio.evolution.suggest')).suggestions[0]).toMatchObject({
    kind: 'routing',
    priority: 'high',
    values: { best: 'codex', worstRate: 20 },
    nextAction: expect.stringContaining('mio task route'),
  });
  const { criteria } = await call('mio.phase0.report');
  expect(criteria.map(({ current, passed }) => [current, passed])).toEqual([
    [3, true],
    [11, false],
    [0, false],
    [0, false],
  ]);
  expect((await call('mio.phase0.report', { format: 'markdown' })).markdown).toContain(
    '| Task outcomes | 11 | 20 | no |',
  );
});

test('ideas quote their sources, are saved, and lose the quotation when it is forgotten', async () => {
  const box = sandbox();
  const { call } = await agent(box, 'codex');
  const decision = await call('mio.memory.record', { content: 'Checkout validates stock twice', kind: 'decision' });
  const problem = await call('mio.memory.record', { content: 'Checkout times out on Fridays', kind: 'problem' });
  const { ideas } = await call('mio.idea.generate', { goal: 'faster checkout', constraints: 'no new services' });
  expect(new Set(ideas.map(({ provenance }) => provenance.strategy)).size).toBe(5);
  expect(ideas.filter(({ sources }) => sources.length === 0)).toEqual([]);
  expect(ideas[0].sources.map(({ id }) => id)).toEqual([decision.id, problem.id]);
  expect(ideas[0].description).toContain('validates stock twice');
  expect(ideas[4].description).toContain('no new services');

  const [next] = (await call('mio.idea.generate', { goal: 'faster checkout', numIdeas: 1 })).ideas;
  expect(next.title).not.toBe(ideas[0].title);
  expect((await call('mio.idea.list', { goal: 'CHECKOUT', strategy: 'SCAMPER', period: '7d' })).total).toBe(2);
  await box.invoke('data.forget', { ids: [decision.id] });
  expect(JSON.stringify(await call('mio.idea.list'))).not.toContain('stock');
});
