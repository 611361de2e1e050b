import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseMoment } from '../../../core/base/dates/moment.ts';
import { verbatim } from '../../../core/contract/message.ts';
import { briefTexts } from '../../../core/supervision/events/brief.ts';
import { needsWake } from '../../../core/supervision/events/receipts.ts';
import { recordEvent } from '../../../core/supervision/events/record-event.ts';
import { AGENT, rig } from './rig.ts';

async function source() {
  const box = rig();
  const { id, projectId } = await box.invoke('watches.deadline', { deadline: '1d' });
  const record = (text, more = {}) =>
    recordEvent(box.mio, {
      type: 'match',
      source: 'watch',
      sourceId: id,
      sourceName: 'x',
      text: verbatim(text),
      projectId,
      ...more,
    });
  const waits = () => box.mio.store.all('SELECT * FROM waits').length;
  return { box, id, record, waits };
}

const textsOf = ({ events }) => events.map(({ text }) => text).join('');

test('events page both ways, by project, and count the unread', async () => {
  const { box, record } = await source();
  const ids = [...'abcde'].map((text) => record(text));
  const newest = await box.invoke('events.list', { limit: 2 });
  expect([textsOf(newest), newest.more, newest.next, newest.unread]).toEqual(['ed', true, ids[4], 5]);
  expect(textsOf(await box.invoke('events.list', { before: ids[3] }))).toBe('cba');
  const onward = await box.invoke('events.list', { since: ids[0], limit: 2 });
  expect([textsOf(onward), onward.next]).toEqual(['bc', ids[2]]);

  record('f', { projectId: null, type: 'warning' });
  const elsewhere = { cwd: box.repository('other') };
  expect(textsOf(await box.invoke('events.list', {}, elsewhere))).toBe('f');
  expect(textsOf(await box.invoke('events.list', { all: true, types: ['match'] }, elsewhere))).toBe('edcba');
  expect(await box.invoke('events.markRead', { upTo: ids[1] })).toEqual({ marked: 2, ids: ids.slice(0, 2), unread: 4 });
  await box.invoke('events.markRead', { ids: [ids[4]] });
  expect(textsOf(await box.invoke('events.list', { unread: true }))).toBe('fdc');
  const rest = await box.invoke('events.markRead');
  expect(await box.invoke('events.markUnread', { ids: rest.ids })).toEqual({ marked: 3 });
  expect(textsOf(await box.invoke('events.list', { unread: true }))).toBe('fdc');
});

test('a crash loop is one episode and one wake', async () => {
  const { box, record } = await source();
  const ids = [...'abc'].map((text) => record(text, { type: 'exit', episode: 'failed' }));
  expect((await box.invoke('episodes.list')).episodes).toMatchObject([{ text: 'c', eventId: ids[0] }]);
  expect(ids.map((id) => needsWake(box.mio, id, AGENT))).toEqual(['yes', 'no', 'no']);
});

test('each agent has its own cursor, and is not woken for what it was given', async () => {
  const { box, id, record } = await source();
  const other = { ...AGENT, sessionId: 'session-2' };
  const wait = (caller, more = {}) => box.invoke('wait', { id, timeoutSeconds: 0, ...more }, caller);
  const first = record('a');
  expect(textsOf(await wait(AGENT))).toBe('a');
  expect([needsWake(box.mio, first, AGENT), needsWake(box.mio, first, other)]).toEqual(['no', 'yes']);
  expect(await wait(AGENT)).toMatchObject({ events: [], next: first, ended: false });
  record('b');
  expect(textsOf(await wait(AGENT))).toBe('b');
  expect(await wait(other, { limit: 1 })).toMatchObject({ events: [{ text: 'a' }], more: true });
  expect(textsOf(await wait(AGENT, { since: 0 }))).toBe('ab');
  expect([textsOf(await wait({})), textsOf(await wait({}))]).toEqual(['ab', 'ab']);
});

test('a wait under way holds the wake back, and a cancelled one loses nothing', async () => {
  const { box, id, record, waits } = await source();
  const cancel = new AbortController();
  const waiting = box.invoke('wait', { id }, AGENT, cancel.signal);
  await expect.poll(waits).toBe(1);
  const eventId = record('a');
  expect(needsWake(box.mio, eventId, AGENT)).toBe('later');
  cancel.abort();
  await expect(waiting).rejects.toMatchObject({ name: 'AbortError' });
  expect(needsWake(box.mio, eventId, AGENT)).toBe('yes');
  expect(textsOf(await box.invoke('wait', { id }, AGENT))).toBe('a');
});

test("an agent's wait returns a cursor after 50 s, whatever it asked for", async () => {
  const { box, id, waits } = await source();
  const waiting = box.invoke('wait', { id, timeoutSeconds: 600 }, AGENT);
  await expect.poll(waits).toBe(1);
  box.clock.offset += 50_000;
  box.freeze();
  expect(await waiting).toEqual({ events: [], next: 0, more: false, ended: false, status: 'active' });
});

test('a wait ends with its source, and says so at once afterwards', async () => {
  const { box, id } = await source();
  const waiting = box.invoke('wait', { id });
  await box.invoke('watches.close', { id });
  const over = { events: [], ended: true, status: 'closed' };
  expect(await waiting).toMatchObject(over);
  expect(await box.invoke('wait', { id })).toMatchObject(over);
  await expect(box.invoke('wait', { id: 'nothing' })).rejects.toMatchObject({ code: 'not_found' });
});

test('an agent is shown at most 8 lines and 1,000 characters, and short texts whole', () => {
  const text = fc.array(fc.string({ maxLength: 600, size: 'max' }), { maxLength: 12 }).map((lines) => lines.join('\n'));
  const property = fc.property(fc.array(text, { minLength: 1, maxLength: 8 }), (texts) => {
    const shown = briefTexts(texts).join('\n');
    expect(shown.length).toBeLessThanOrEqual(1000);
    expect(shown.split('\n').length).toBeLessThanOrEqual(8);
  });
  fc.assert(property);
  expect(briefTexts(['a\nb', 'c'.repeat(900)])).toEqual(['a\nb', 'c'.repeat(900)]);
  expect(briefTexts(['failed\n1\n2\n3'], 3)).toEqual(['failed\n2\n3']);
});

test('a moment is a span or an ISO time that is still to come', () => {
  const now = Date.parse('2030-01-01T00:00:00Z');
  const seconds = (text) => (parseMoment('deadline', text, now) - now) / 1000;
  expect(['90', '1.5s', '15m', '10 min', '1h30m', '2d', '2030-01-01T03:00+02:00'].map(seconds)).toEqual([
    90, 1.5, 900, 600, 5400, 172_800, 3600,
  ]);
  for (const text of ['', '-5', '5ms', 'March', '2030-02-30T10:00Z', '2029-12-31T23:00Z', '99999d']) {
    expect(() => seconds(text), text).toThrow(/^deadline: /);
  }
});
