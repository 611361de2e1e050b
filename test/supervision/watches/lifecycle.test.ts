import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { remind } from '../../../core/supervision/events/episodes.ts';
import { needsWake } from '../../../core/supervision/events/receipts.ts';
import { prune } from '../../../core/supervision/watches/prune.ts';
import { AGENT, HOUR, rig } from './rig.ts';

const FILE = { path: 'build.log', ok: 'DONE', fail: 'ERROR' };

async function failed(box, caller = AGENT) {
  const watch = await box.invoke('watches.file', FILE, caller);
  box.append('ERROR\n');
  await box.becomes(watch, { taskState: 'failed' });
  return box.inspect(watch);
}

describe('time', () => {
  test('a watch still fires after 8 h and a restart', async () => {
    const box = rig();
    box.append('');
    const watch = await box.invoke('watches.file', FILE);
    await box.restart(() => {
      box.clock.offset += 8 * HOUR;
    });
    expect(await box.checkNow(watch)).toMatchObject({ lifecycle: 'active', health: 'healthy' });
    box.append('DONE\n');
    await box.becomes(watch, { taskState: 'succeeded' });
    expect(await box.eventTypes(watch)).toEqual(['succeeded']);
  });

  test('sleep is not silence, and a deadline that passed during it is announced once', async () => {
    const box = rig();
    box.append('');
    const watch = await box.invoke('watches.file', { ...FILE, deadline: '1h' });
    box.sleepFor(8 * HOUR);
    await expect.poll(() => box.eventTypes(watch)).toEqual(['deadline']);
    await box.restart();
    box.sleepFor(HOUR);
    expect(await box.checkNow(watch)).toMatchObject({ lifecycle: 'active', taskState: 'unknown', health: 'healthy' });
    expect((await box.invoke('watches.summary')).nearestDeadline).toMatchObject({ watchId: watch.id, overdue: true });
    box.append('DONE\n');
    await expect.poll(() => box.episodes(watch)).toEqual(['deadline superseded', 'succeeded open']);
    expect(await box.eventTypes(watch)).toEqual(['deadline', 'succeeded']);
  });

  test('work that finished during the sleep gets its verdict, not a missed deadline or an expiry', async () => {
    const box = rig();
    const watch = await box.invoke('watches.file', { ...FILE, deadline: '1h', expireSeconds: 7200 });
    box.append('DONE\n');
    box.sleepFor(8 * HOUR);
    await box.becomes(watch, { taskState: 'succeeded' });
    expect(await box.eventTypes(watch)).toEqual(['succeeded']);
  });

  test('a watch expires after a day without a verdict, also while paused, unless told never to', async () => {
    const box = rig();
    const watch = await box.invoke('watches.file', FILE);
    const lasting = await box.invoke('watches.file', { path: 'other.log', expireSeconds: 0 });
    await box.invoke('watches.pause', { id: watch.id });
    box.sleepFor(25 * HOUR);
    await box.becomes(watch, { lifecycle: 'expired', taskState: 'unknown' });
    expect(await box.eventTypes(watch)).toEqual(['expired']);
    expect(await box.invoke('watches.list')).toMatchObject({ watches: [{ id: lasting.id }], hidden: 1 });
    expect(readdirSync(join(box.mioHome, 'watches'))).toEqual([`${lasting.id}.json`]);
  });

  test('a bare deadline fires once, invents no verdict, and can be put off', async () => {
    const box = rig();
    const watch = await box.invoke('watches.deadline', { deadline: '2d', objective: 'Renew the certificate' });
    box.sleepFor(47 * HOUR);
    expect(await box.inspect(watch)).toMatchObject({ lifecycle: 'active', events: [] });
    box.sleepFor(2 * HOUR);
    const { events, ended } = await box.invoke('wait', { id: watch.id });
    expect([events[0].text, ended]).toEqual(['Renew the certificate: the deadline has passed.', true]);
    await box.invoke('watches.update', { id: watch.id, deadline: '1h' });
    box.sleepFor(HOUR);
    expect(await box.episodes(watch)).toEqual(['deadline superseded', 'deadline open']);
    expect((await box.inspect(watch)).taskState).toBe('unknown');
  });

  test('a finished watch leaves the list after half an hour, and its unanswered episode stays', async () => {
    const box = rig();
    const watch = await failed(box);
    box.sleepFor(HOUR);
    expect(await box.invoke('watches.list')).toEqual({ watches: [], hidden: 1 });
    expect(await box.episodes(watch)).toEqual(['failed open']);
    expect(needsWake(box.mio, watch.events[0].id, AGENT)).toBe('yes');
  });

  test('old events, episodes, watches and their files are pruned, and the cursor goes on', async () => {
    const box = rig();
    const watch = await failed(box);
    box.sleepFor(6 * 24 * HOUR);
    prune(box.mio);
    expect(await box.episodes(watch)).toEqual(['failed open']);
    for (const days of [2, 400]) {
      box.sleepFor(days * 24 * HOUR);
      prune(box.mio);
    }
    expect(await box.invoke('events.list')).toMatchObject({ events: [], next: watch.events[0].id });
    expect(await box.invoke('watches.list')).toEqual({ watches: [], hidden: 0 });
    expect(readdirSync(join(box.mioHome, 'watches'))).toEqual([]);
  });
});

describe('control', () => {
  test('a paused watch judges nothing, and catches up when it is resumed', async () => {
    const box = rig();
    const { id } = await box.invoke('watches.file', { ...FILE, deadline: '1h' });
    await box.invoke('watches.pause', { id });
    box.append('DONE\n');
    box.sleepFor(2 * HOUR);
    expect(await box.inspect({ id })).toMatchObject({ lifecycle: 'paused', events: [] });
    await box.invoke('watches.resume', { id });
    await expect.poll(() => box.eventTypes({ id })).toEqual(['succeeded']);
    await expect(box.invoke('watches.pause', { id })).rejects.toThrow('has succeeded');
  });

  test('a stale revision is refused, and a retry does nothing more', async () => {
    const { invoke } = rig();
    const { id, controlRevision } = await invoke('watches.file', { ...FILE, name: 'build' });
    const pause = { id: 'build', requestId: 'r1', expectedControlRevision: controlRevision };
    expect(await invoke('watches.pause', pause)).toMatchObject({ id, controlRevision: controlRevision + 1 });
    const stale = { id, expectedControlRevision: controlRevision };
    await expect(invoke('watches.close', stale)).rejects.toMatchObject({ code: 'conflict' });
    await invoke('watches.resume', { id });
    expect(await invoke('watches.pause', pause)).toMatchObject({ lifecycle: 'active' });
    await expect(invoke('watches.close', { id, requestId: 'r1' })).rejects.toThrow('already used');
  });

  test('a repeated request makes one watch, even at once, after a restart or past its deadline', async () => {
    const box = rig();
    const input = { deadline: new Date(Date.now() + HOUR).toISOString(), requestId: 'once' };
    const made = await Promise.all([1, 2, 3].map(() => box.invoke('watches.deadline', input)));
    await box.restart();
    box.sleepFor(2 * HOUR);
    made.push(await box.invoke('watches.deadline', input));
    expect(new Set(made.map(({ id }) => id)).size).toBe(1);
  });

  test('a duplicate returns the existing watch, and each session that asks is an owner', async () => {
    const { invoke, log } = rig();
    const first = await invoke('watches.file', FILE);
    const adopted = await invoke('watches.file', { ...FILE, path: log }, AGENT);
    expect(adopted).toMatchObject({ id: first.id, existing: true, sessionId: AGENT.sessionId });
    const others = [
      await invoke('watches.file', FILE, { ...AGENT, sessionId: 'session-2' }),
      await invoke('watches.file', { ...FILE, ok: 'OTHER' }, AGENT),
    ];
    expect(others.map(({ existing }) => existing)).toEqual([false, false]);
  });

  test('asking again counts the old lines, or adds a deadline, as asked', async () => {
    const box = rig();
    box.append('DONE\n');
    const { id } = await box.invoke('watches.file', FILE, AGENT);
    const timed = await box.invoke('watches.file', { ...FILE, deadline: '1h' }, AGENT);
    expect(timed).toMatchObject({ id, deadlineAt: expect.any(String) });
    const whole = await box.invoke('watches.file', { ...FILE, fromStart: true }, AGENT);
    expect(whole).toMatchObject({ existing: false, taskState: 'succeeded' });
  });

  test('an update changes what it names, and a refused one changes nothing', async () => {
    const box = rig();
    const { id } = await box.invoke('watches.file', { ...FILE, deadline: '1h' });
    await expect(box.invoke('watches.update', { id, name: 'x', command: 'true' })).rejects.toThrow('no such setting');
    await expect(box.invoke('watches.update', { id })).rejects.toThrow('Say what to change');
    const updated = await box.invoke('watches.update', { id, fail: null, deadline: null });
    expect(updated).toMatchObject({ name: 'build.log', ok: 'DONE', fail: null, deadlineAt: null, controlRevision: 2 });
    box.append('ERROR\nDONE\n');
    await box.becomes({ id }, { taskState: 'succeeded' });
  });

  test('a watch follows its project through a merge', async () => {
    const box = rig();
    const watch = await box.invoke('watches.file', FILE);
    const into = await box.invoke('projects.merge', { from: box.project, into: box.repository('shop') });
    box.append('DONE\n');
    await box.becomes(watch, { projectId: into.id, events: [{ projectId: into.id }] });
  });
});

describe('episodes', () => {
  test.each(['pause', 'close'])('%s withdraws the wake', async (action) => {
    const box = rig();
    const watch = await box.invoke('watches.file', { ...FILE, deadline: '0' }, AGENT);
    await expect.poll(() => box.eventTypes(watch)).toEqual(['deadline']);
    const [event] = (await box.inspect(watch)).events;
    expect(needsWake(box.mio, event.id, AGENT)).toBe('yes');
    await box.invoke(`watches.${action}`, { id: watch.id });
    expect(needsWake(box.mio, event.id, AGENT)).toBe('no');
  });

  test('an episode is acknowledged, snoozed until a reminder, and resolved, which closes its watch', async () => {
    const box = rig();
    const watch = await failed(box);
    const [{ id, eventId }] = watch.episodes;
    expect(existsSync(join(box.mioHome, 'watches', `${watch.id}.json`))).toBe(false);
    expect(await box.invoke('watches.summary')).toMatchObject({ active: 0, openEpisodes: 1, needsAttention: 1 });
    await box.invoke('episodes.acknowledge', { id, note: 'Looking' });
    expect(needsWake(box.mio, eventId, AGENT)).toBe('no');

    await box.invoke('episodes.snooze', { id, until: '10m' });
    remind(box.mio);
    expect(await box.episodes(watch)).toEqual(['failed snoozed']);
    box.sleepFor(HOUR / 4);
    remind(box.mio);
    const { events, episodes } = await box.inspect(watch);
    expect(episodes).toMatchObject([{ id, state: 'open', note: 'Looking', eventId: events[0].id }]);
    expect(events.map((event) => [event.type, needsWake(box.mio, event.id, AGENT)])).toEqual([
      ['reminder', 'yes'],
      ['failed', 'no'],
    ]);

    await box.invoke('episodes.resolve', { id: watch.id });
    await box.becomes(watch, { lifecycle: 'closed', taskState: 'failed' });
    await expect(box.invoke('episodes.snooze', { id })).rejects.toThrow('already resolved');
    await expect(box.invoke('episodes.resolve', { id: 'ep_none' })).rejects.toMatchObject({ code: 'not_found' });
  });
});

describe('groups', () => {
  test.each([
    ['all', ['DONE', 'DONE'], 'succeeded'],
    ['all', ['DONE', 'busy'], 'running'],
    ['all', ['busy', 'ERROR'], 'failed'],
    ['all', ['DONE', 'close'], 'unknown'],
    ['any', ['busy', 'DONE'], 'succeeded'],
    ['any', ['ERROR', 'busy'], 'running'],
    ['any', ['ERROR', 'ERROR'], 'failed'],
  ])('%s of %j is %s', async (until, fates, taskState) => {
    const box = rig();
    const members = await Promise.all(['a', 'b'].map((path) => box.invoke('watches.file', { ...FILE, path })));
    const group = await box.invoke('watches.group', { members: ['a', members[1].id], until });
    for (const [index, member] of members.entries()) {
      box.write(member.target, `${fates[index]}\n`);
      await box.invoke(fates[index] === 'close' ? 'watches.close' : 'watches.checkNow', { id: member.id });
    }
    if (taskState === 'running') await box.checkNow(group);
    await box.becomes(group, { taskState, health: taskState === 'unknown' ? 'blind' : 'healthy' });
    expect((await box.inspect(group)).events).toHaveLength(taskState === 'running' ? 0 : 1);
  });

  test('an unknown member is refused', async () => {
    await expect(rig().invoke('watches.group', { members: ['nope'] })).rejects.toThrow('no job or watch "nope"');
  });
});

describe('in the window', () => {
  const WINDOW = { door: 'window', cwd: null };

  test('a watch is deleted with its events and files', async () => {
    const box = rig();
    const { id } = await failed(box);
    await box.invoke('watches.remove', { id }, WINDOW);
    expect(await box.invoke('watches.list', { includeClosed: true })).toMatchObject({ watches: [] });
    expect(await box.invoke('events.list')).toMatchObject({ events: [], unread: 0 });
    expect(readdirSync(join(box.mioHome, 'watches'))).toEqual([]);
  });

  test('an answer can be taken back, unless later news has replaced the episode', async () => {
    const box = rig();
    const watch = await box.invoke('watches.deadline', { deadline: '1h' });
    box.sleepFor(2 * HOUR);
    await expect.poll(() => box.episodes(watch)).toEqual(['deadline open']);
    const [{ id }] = (await box.invoke('episodes.snooze', { id: watch.id })).episodes;
    await box.invoke('episodes.reopen', { id }, WINDOW);
    expect(await box.episodes(watch)).toEqual(['deadline open']);
    await box.invoke('watches.update', { id: watch.id, deadline: '1h' });
    await expect(box.invoke('episodes.reopen', { id }, WINDOW)).rejects.toMatchObject({ code: 'conflict' });
  });

  test('taking back the answer that closed a finished watch opens the watch too', async () => {
    const box = rig();
    const watch = await box.invoke('watches.deadline', { deadline: '1h' });
    box.sleepFor(2 * HOUR);
    await expect.poll(() => box.episodes(watch)).toEqual(['deadline open']);
    const [{ id }] = (await box.invoke('episodes.resolve', { id: watch.id })).episodes;
    await box.becomes(watch, { lifecycle: 'closed' });
    await box.invoke('episodes.reopen', { id }, WINDOW);
    expect(await box.invoke('watches.update', { id: watch.id, deadline: '1h' })).toMatchObject({ finishedAt: null });
  });

  test("a file's watch goes to the known project that holds it", async () => {
    const box = rig();
    await box.invoke('memory.record', { content: 'Builds are slow.' });
    const projectOf = async (path) => (await box.invoke('watches.file', { path }, WINDOW)).project;
    expect(await projectOf(join(box.project, 'logs', 'build.log'))).toBe('shop-api');
    expect(await projectOf(box.write('elsewhere/build.log', ''))).toBeNull();
  });
});
