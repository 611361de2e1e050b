import { mkdtempSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Batcher } from '../../../core/supervision/jobs/output/batch.ts';
import { displayLine } from '../../../core/supervision/jobs/output/display.ts';
import { followBytes, readLog } from '../../../core/supervision/jobs/output/read.ts';
import { countLines, EMPTY_LOG, LogWriter } from '../../../core/supervision/jobs/output/segments.ts';

test('however output is cut into writes, pages and the byte follower give it back', async () => {
  const lines = Array.from({ length: 9000 }, (_, index) => `${index + 1} ${'行 '.repeat(index % 120)}`);
  const bytes = Buffer.from(`${lines.join('\n')}\n`);
  const cuts = fc.array(fc.integer({ min: 1, max: 300_000 }), { minLength: 3, maxLength: 8 });
  const property = fc.asyncProperty(cuts, fc.nat(9000), async (sizes, since) => {
    const folder = mkdtempSync(join(homedir(), 'log-'));
    const writer = new LogWriter(folder, EMPTY_LOG);
    const follow = followBytes(folder);
    const followed = [];
    for (let at = 0, turn = 0; at < bytes.length; turn++) {
      const size = [...sizes, 100_000][turn % (sizes.length + 1)];
      writer.append(bytes.subarray(at, at + size));
      followed.push(...[...follow()].map((piece) => piece.bytes));
      at += size;
    }
    expect(Buffer.concat(followed).equals(bytes)).toBe(true);
    const page = await readLog(folder, { since, limit: 300 });
    expect(page.lines.map(({ text }) => text)).toEqual(lines.slice(since, since + 300));
    expect(page).toMatchObject({ next: Math.min(since + 300, 9000), total: 9000, dropped: 0, partial: null });
    expect((await readLog(folder, { tail: 2, limit: 300 })).lines.map(({ n }) => n)).toEqual([8999, 9000]);
    const earlier = await readLog(folder, { before: since + 1, tail: 300, limit: 300 });
    expect(earlier.lines.map(({ text }) => text)).toEqual(lines.slice(Math.max(0, since - 300), since));
  });
  await fc.assert(property, { numRuns: 6 });
});

test('lines are counted whatever the bytes and their alignment', () => {
  const bytes = fc.array(fc.oneof(fc.constantFrom(0x0a, 0x8a, 0x0b, 0), fc.nat(255)), { maxLength: 40 });
  const property = fc.property(bytes, fc.nat(3), (values, skip) => {
    expect(countLines(Buffer.from(values).subarray(skip))).toBe(
      values.slice(skip).filter((byte) => byte === 0x0a).length,
    );
  });
  fc.assert(property, { numRuns: 1000 });
});

test('a line is shown as a terminal would leave it, without secrets', () => {
  const keyLine = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj';
  expect(displayLine('10%\r100%\r\x1b[K')).toBe('100%');
  expect(displayLine('a\x07\x1b[2Jb\tc', { ansi: true })).toBe('ab\tc');
  expect(displayLine(`ghp_\x1b[1m${'a1'.repeat(18)}`, { ansi: true })).toBe('[redacted]');
  expect([displayLine(keyLine), displayLine('dn/RsYEONbwQSjIfMPkvxF+8HQ==', { previous: keyLine })]).toEqual([
    '[redacted]',
    '[redacted]',
  ]);
  expect(displayLine('ab12'.repeat(16))).toBe('ab12'.repeat(16));
});

test('a lone line is due almost at once, and a lasting flood ever more rarely', () => {
  const batcher = new Batcher();
  batcher.add({ count: 1, line: 1, texts: ['a'] }, 0);
  expect(batcher.dueAt).toBe(30);
  const reported = [];
  for (let now = 10; now < 600_000; now += 10) {
    batcher.add({ count: 5, line: now, texts: ['b'] }, now);
    if (batcher.dueAt > now) continue;
    reported.push(now);
    batcher.clear(now);
  }
  expect(reported.slice(0, 6)).toEqual([2000, 6000, 14_000, 30_000, 62_000, 122_000]);
  expect(reported).toHaveLength(13);
});
