import {
  closeSync,
  copyFileSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FileProbe } from '../../../core/supervision/watches/file-probe.ts';
import { LogFile } from '../../../core/supervision/watches/tail.ts';
import { isPosix } from '../jobs/support.ts';
import { rig } from './rig.ts';

const PATTERNS = { path: 'build.log', ok: '^BUILD OK$', fail: '^ERROR' };

async function watching(before, more = {}) {
  const box = rig();
  if (before !== undefined) {
    writeFileSync(box.log, before);
    utimesSync(box.log, new Date(Date.now() - 60_000), new Date(Date.now() - 60_000));
  }
  return { box, watch: await box.invoke('watches.file', { ...PATTERNS, ...more }) };
}

test('a file that is not there yet changes the health, and its lines give the verdict', async () => {
  const box = rig();
  const watch = await box.invoke('watches.file', { ...PATTERNS, path: 'a/b/c/build.log' });
  await box.becomes(watch, { lifecycle: 'active', taskState: 'unknown', health: 'degraded', events: [] });
  const path = box.write('shop-api/a/b/c/build.log', 'compiling\n');
  await box.becomes(watch, { taskState: 'running', health: 'healthy', detail: null, output: ['compiling'] });
  writeFileSync(path, '\x1b[32mBUILD OK\x1b[0m\r\n', { flag: 'a' });
  await box.becomes(watch, { taskState: 'succeeded', detail: 'BUILD OK', output: ['compiling', 'BUILD OK'] });
  expect(await box.episodes(watch)).toEqual(['succeeded open']);
});

test('a verdict arrives, with no false alarm, when the output cannot be kept', async () => {
  const { box, watch } = await watching('');
  box.blockOutput(watch);
  box.append('BUILD OK\n');
  await box.becomes(watch, { taskState: 'succeeded', detail: 'BUILD OK', output: [] });
  expect(await box.eventTypes(watch)).toEqual(['succeeded']);
});

test("an earlier run's marker is mentioned but does not count, unless the file is read from its start", async () => {
  const { box, watch } = await watching('BUILD OK\n');
  expect(await box.checkNow(watch)).toMatchObject({
    taskState: 'unknown',
    detail: expect.stringContaining('BUILD OK'),
  });
  utimesSync(box.log, new Date(), new Date());
  await box.checkNow(watch);
  box.clock.offset += 1000;
  expect((await box.checkNow(watch)).taskState).toBe('unknown');
  await box.becomes(await box.invoke('watches.file', { path: 'build.log', ok: 'OK', fromStart: true }), {
    taskState: 'succeeded',
  });
});

test('a burst hides no match, and a fail line in it beats an ok line', async () => {
  const { box, watch } = await watching('');
  const noise = 'an ordinary line of a long build\n'.repeat(100_000);
  box.append(`${noise}BUILD OK\n${noise}ERROR: 链接失败\n${noise}`);
  await box.becomes(watch, { taskState: 'failed', detail: 'ERROR: 链接失败' });
  expect(await box.eventTypes(watch)).toEqual(['failed']);
});

test('half a line is not judged, but a last line without an ending is, once the file is still', async () => {
  const { box, watch } = await watching('');
  const thaw = box.freeze();
  box.append('BUILD OK');
  await box.checkNow(watch);
  box.append(' so far\n');
  await box.checkNow(watch);
  thaw();
  await box.becomes(watch, { taskState: 'running', output: ['BUILD OK so far'] });
  box.append('BUILD OK');
  await box.becomes(watch, { taskState: 'succeeded' });
});

const OLD = 'an old run that went on for a while\n';

test.each([
  ['truncated', (log) => writeFileSync(log, 'BUILD OK\n')],
  ['truncated and regrown', (log) => writeFileSync(log, `BUILD OK\n${OLD.repeat(5)}`)],
  ['deleted and made again', (log) => [rmSync(log), writeFileSync(log, `BUILD OK\n${OLD}`)]],
  ['renamed, with the match in the new file', (log) => [renameSync(log, `${log}.1`), writeFileSync(log, 'BUILD OK\n')]],
  [
    'renamed just after the match',
    (log) => [
      writeFileSync(log, 'BUILD OK\n', { flag: 'a' }),
      renameSync(log, `${log}.1`),
      writeFileSync(log, 'new\n'),
    ],
  ],
  [
    'copied and truncated just after the match',
    (log) => [writeFileSync(log, 'BUILD OK\n', { flag: 'a' }), copyFileSync(log, `${log}.1`), truncateSync(log)],
  ],
])('a file that is %s is followed', async (_, change) => {
  const { box, watch } = await watching(OLD);
  change(box.log);
  await box.becomes(watch, { taskState: 'succeeded' });
});

const add = (path, text) => writeFileSync(path, text, { flag: 'a' });
const STALE = `ERROR of an earlier run\n${OLD}`;

function writeAt(path, position, text) {
  const file = openSync(path, 'r+');
  writeSync(file, text, position);
  closeSync(file);
}

function compress(from, to) {
  writeFileSync(to, gzipSync(readFileSync(from)));
}

test.runIf(isPosix).each([
  ['a longer copy is renamed over it', (log) => [add(`${log}~`, `${STALE}BUILD OK\n`), renameSync(`${log}~`, log)]],
  ['it is deleted after the match', (log) => [add(log, 'BUILD OK\n'), rmSync(log)]],
  [
    'it is moved to another folder',
    (log) => [add(log, 'BUILD OK\n'), renameSync(log, join(dirname(log), '..', 'old')), add(log, '')],
  ],
  [
    'it is copied, truncated and compressed',
    (log) => [add(log, 'BUILD OK\n'), compress(log, `${log}.1.gz`), truncateSync(log)],
  ],
  [
    'it is rotated twice',
    (log) => [renameSync(log, `${log}.2`), add(`${log}.1`, 'BUILD OK\n'), add(log, 'a third file\n')],
  ],
  ['it is truncated under its writer', (log) => [truncateSync(log), writeAt(log, STALE.length, 'BUILD OK\n')]],
  ['the line straddles a megabyte of zeros', (log) => [truncateSync(log), writeAt(log, 2 ** 20 - 4, 'BUILD OK\n')]],
])('the new line counts, and no old one, when %s', async (_, change) => {
  const { box, watch } = await watching(STALE);
  change(box.log);
  await box.becomes(watch, { taskState: 'succeeded', detail: 'BUILD OK' });
});

test('a longer copy that is seen half written gives no verdict on an old line', async () => {
  const { box, watch } = await watching(STALE);
  box.freeze();
  writeFileSync(box.log, 'ERROR of an earlier run\n');
  await box.checkNow(watch);
  box.append(`${OLD}BUILD OK\n`);
  expect((await box.checkNow(watch)).taskState).toBe('succeeded');
});

test.runIf(isPosix)('a writer that goes on with the rotated file is heard', async () => {
  const { box, watch } = await watching('');
  renameSync(box.log, `${box.log}.1`);
  add(box.log, '');
  await box.checkNow(watch);
  add(`${box.log}.1`, 'BUILD OK\n');
  expect((await box.checkNow(watch)).taskState).toBe('succeeded');
});

test('a line that is written into room claimed in advance is read', async () => {
  const { box, watch } = await watching(STALE + '\0'.repeat(3 << 20));
  writeAt(box.log, STALE.length, 'BUILD OK\n');
  await box.becomes(watch, { taskState: 'succeeded', detail: 'BUILD OK' });
});

test("an earlier run's log beside the file is not taken for its rotated copy", async () => {
  const { box, watch } = await watching(OLD);
  utimesSync(box.write('shop-api/build.log.1', `${OLD}ERROR long ago\n`), 1000, 1000);
  writeFileSync(box.log, 'BUILD OK\n');
  await box.becomes(watch, { taskState: 'succeeded' });
});

// Windows cannot make a watched folder again at once.
test.runIf(isPosix)('a file that is removed with its folder is followed', async () => {
  const { box, watch } = await watching(OLD);
  rmSync(dirname(box.log), { recursive: true });
  mkdirSync(dirname(box.log));
  writeFileSync(box.log, 'BUILD OK\n');
  await box.becomes(watch, { taskState: 'succeeded' });
});

// It is told from a touch by its access time, which Windows need not keep apart.
test.runIf(isPosix)('a log that is written again with the same text counts', async () => {
  const text = `${OLD.repeat(1000)}BUILD OK\n`;
  const { box, watch } = await watching(text);
  await box.restart(() => {
    writeFileSync(box.log, text);
    // The file system's clock is coarse, and the watch has only just read the file.
    utimesSync(box.log, new Date(Date.now() - 1000), new Date());
  });
  await box.checkNow(watch);
  await box.becomes(watch, { taskState: 'succeeded' });
});

test.each([
  ['UTF-8 with a BOM', Buffer.from('\ufeffBUILD OK\r\n')],
  ['UTF-16, as PowerShell writes it', Buffer.from('\ufeff正在编译上\r\nBUILD OK\r\n', 'utf16le')],
  ['UTF-16BE', Buffer.from('\ufeff\u0100\u0a05\r\nBUILD OK\r\n', 'utf16le').swap16()],
  ['progress redrawn in place', Buffer.from('10%\r90%\rBUILD OK\r')],
  ['bytes that are not text', Buffer.concat([Buffer.of(0, 0xc3, 0xff, 10), Buffer.from('BUILD OK\n')])],
])('%s is read', async (_, bytes) => {
  const { box, watch } = await watching();
  box.append(bytes);
  await box.becomes(watch, { taskState: 'succeeded', detail: 'BUILD OK' });
});

test('a line that was half written when the watch began is judged whole', async () => {
  const { box, watch } = await watching('old\nBuilding... no ', { ok: '^Building.* done', fail: '^ERROR' });
  box.append('ERROR found, done\n');
  await box.becomes(watch, { taskState: 'succeeded', detail: 'Building... no ERROR found, done' });
});

test('a match far into a very long line is found, and a cut makes no anchor match', async () => {
  const { box, watch } = await watching('', { ok: '"state":\\s*"done"', fail: '^z+$' });
  box.append(`{${'z'.repeat(50_000)}, "state": "done", ${'z'.repeat(50_000)}}\n`);
  await box.becomes(watch, { taskState: 'succeeded', detail: expect.stringContaining('"state": "done"') });
});

test.runIf(process.platform !== 'win32')('a link is followed', async () => {
  const box = rig();
  const target = box.write('elsewhere/real.log', '');
  symlinkSync(target, box.log);
  const watch = await box.invoke('watches.file', PATTERNS);
  writeFileSync(target, 'BUILD OK\n');
  await box.becomes(watch, { taskState: 'succeeded' });
});

test('silence degrades the health without a verdict, and new output restores it', async () => {
  const { box, watch } = await watching('', { silenceSeconds: 0.2 });
  await box.becomes(watch, { lifecycle: 'active', taskState: 'unknown', health: 'degraded' });
  expect(await box.episodes(watch)).toEqual(['degraded open']);
  box.freeze();
  box.append('still here\n');
  expect(await box.checkNow(watch)).toMatchObject({ taskState: 'running', health: 'healthy', detail: null });
  expect(await box.episodes(watch)).toEqual(['degraded superseded']);
});

test('a runaway pattern blinds the watch, and a new pattern is tried on what it missed', async () => {
  const { box, watch } = await watching('', { ok: '^(\\w+\\s?)+$' });
  box.append(`${'a'.repeat(60)}!\nBUILD OK!\n`);
  await box.becomes(watch, { taskState: 'running', health: 'blind' });
  await box.invoke('watches.update', { id: watch.id, ok: 'BUILD OK' });
  await box.becomes(watch, { taskState: 'succeeded', health: 'healthy' });
  expect(await box.eventTypes(watch)).toEqual(['pattern-timeout', 'succeeded']);
});

test.each([
  ['linux', 5000],
  ['darwin', 1000],
  ['win32', 1000],
])('on %s a quiet file is polled every %i ms', async (platform, period) => {
  const box = rig();
  const probe = new FileProbe({ ...box.mio, machine: { ...box.machine, platform } }, {}, box.log, () => {});
  box.onDispose(() => probe.dispose());
  await probe.look({ progress: {}, settings: {} }, new AbortController().signal);
  expect(probe.nextLookAt({}, 0)).toBe(period);
});

test('bad input is refused with its cause', async () => {
  const { invoke, project } = rig();
  await expect(invoke('watches.file', { path: 'x', ok: '(' })).rejects.toThrow(/^ok: Invalid regular expression/);
  await expect(invoke('watches.file', { path: project })).rejects.toThrow('is not a regular file');
  await expect(invoke('watches.file', { path: 'x' }, { door: 'window', cwd: null })).rejects.toThrow('full path');
  await expect(invoke('watches.check', { command: 'true', cwd: `${process.execPath}/x` })).rejects.toThrow(
    'not a folder',
  );
  await expect(invoke('watches.file', { path: 'x', deadline: 'soon' })).rejects.toThrow(
    'deadline: "soon" is not a time',
  );
  expect((await invoke('watches.list')).watches).toEqual([]);
});

test('however the bytes arrive, every line is read once and whole', async () => {
  const path = join(rig().project, 'any.log');
  const lines = fc.array(fc.string({ unit: 'grapheme', maxLength: 20 }), { minLength: 1, maxLength: 8 });
  const cuts = fc.array(fc.nat(400), { maxLength: 5 });
  const property = fc.asyncProperty(lines, cuts, fc.constantFrom('utf8', 'utf16le'), async (lines, cuts, encoding) => {
    const text = `${lines.join('\n')}\n`;
    const bytes = Buffer.from(`\ufeff${text}`, encoding);
    let [read, offset] = ['', 0];
    for (const cut of [...cuts.sort((a, b) => a - b), bytes.length]) {
      writeFileSync(path, bytes.subarray(0, cut));
      await LogFile.with({ path }, async (file) => {
        for await (const chunk of file.chunks(offset)) {
          if (!chunk.unfinished) [read, offset] = [read + chunk.text, chunk.offset];
        }
      });
    }
    expect(read).toBe(text);
  });
  await fc.assert(property, { numRuns: 50 });
});
