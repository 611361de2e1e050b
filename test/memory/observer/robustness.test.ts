import { appendFileSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LongRecord } from '../../../core/memory/observer/long-record.ts';
import { hostWarnings } from '../../../core/memory/observer/warnings.ts';
import { saidTerms } from '../../../core/memory/terms/text.ts';
import { wakeText } from '../../../core/supervision/wakes/wording.ts';
import { sandbox } from '../../support/sandbox.ts';
import { claudeSession, install, jsonLines, observeOnce, SAMPLES, sample, storedTurns } from './samples.ts';

const prompts = async (box) => (await storedTurns(box)).map(({ prompt }) => prompt);
const recordsOf = ({ bytes }) =>
  bytes
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('damaged and changing files', () => {
  test('a half-written last line is named, and read once it is whole', async () => {
    const box = sandbox();
    const session = claudeSession(box);
    const bytes = Buffer.from(jsonLines(session.turn('修复', '好了 🎉')));
    const cut = bytes.indexOf('🎉') + 2;
    box.write(session.path, bytes.subarray(0, cut));
    expect((await observeOnce(box)).warnings).toMatchObject([
      { path: session.path, message: expect.stringMatching(/incomplete/) },
    ]);
    expect(await storedTurns(box)).toMatchObject([{ outcome: 'unfinished', endedAt: null }]);
    appendFileSync(session.path, bytes.subarray(cut));
    expect(await observeOnce(box)).toMatchObject({ lines: 1, outcomes: 1, warnings: [] });
    expect(await storedTurns(box)).toMatchObject([{ outcome: 'success', answer: '好了 🎉' }]);
  });

  test('the record appended to half a line is recovered', async () => {
    const box = sandbox();
    const session = claudeSession(box);
    const half = JSON.stringify(session.answer('cut {"short\\')).slice(0, 80);
    box.write(session.path, jsonLines(session.turn('one')) + half + jsonLines(session.turn('two "}{"')));
    expect((await observeOnce(box)).warnings[0].message).toMatch(/line at byte \d+ is not valid JSON/);
    expect(await prompts(box)).toEqual(['one', 'two "}{"']);
    expect(hostWarnings(box.mio.store, 'claude-code')).toEqual([]);
  });

  test('CRLF, a BOM, blank lines, U+2028 and no last newline change nothing', async () => {
    const box = sandbox();
    const session = claudeSession(box);
    const lines = [...session.turn('a\u2028b'), ...session.turn('c')].map((record) => JSON.stringify(record));
    box.write(session.path, `\ufeff${lines.join('\r\n\r\n')}`);
    expect(await observeOnce(box)).toMatchObject({ lines: 4, outcomes: 2, warnings: [] });
    expect(await prompts(box)).toEqual(['a\u2028b', 'c']);
  });

  test('a prompt beside a 100 MB image is read, with the turns around it', async () => {
    const box = sandbox();
    const session = claudeSession(box);
    const image = { type: 'image', source: { data: 'IMAGE' } };
    const records = [
      session.turn('before'),
      session.turn([image, { type: 'text', text: 'look' }]),
      session.turn('after'),
    ];
    const [head, tail] = jsonLines(records.flat()).split('IMAGE');
    box.write(session.path, Buffer.concat([Buffer.from(head), Buffer.alloc(100e6, 'A'), Buffer.from(tail)]));
    expect(await observeOnce(box)).toMatchObject({ outcomes: 3, warnings: [] });
    expect(await prompts(box)).toEqual(['before', 'look', 'after']);
    appendFileSync(session.path, jsonLines([session.prompt('more')]));
    expect(await observeOnce(box)).toMatchObject({ lines: 1, turns: 1 });
  });

  test('shortening keeps a record valid, with the start and end of each string, wherever it is split', () => {
    const unit = fc.string({ unit: fc.constantFrom('\\', '"', '\n', '\u0001', '汉', '🎉', 'a', ' '), minLength: 1 });
    const property = fc.property(unit, fc.integer({ min: 999, max: 70_000 }), (text, size) => {
      const long = `start${text.repeat(Math.ceil(200_000 / text.length))} end`;
      const bytes = Buffer.from(JSON.stringify({ short: text, long, after: text }));
      const record = new LongRecord();
      for (let at = 0; at < bytes.length; at += size) record.add(bytes.subarray(at, at + size));
      const read = JSON.parse(record.bytes().toString());
      expect(read).toMatchObject({ short: text, after: text });
      expect([read.long.slice(0, 10_000), read.long.slice(-4)]).toEqual([long.slice(0, 10_000), ' end']);
      expect(read.long.length).toBeLessThan(170_000);
    });
    fc.assert(property, { numRuns: 60 });
  });

  test('a file that is truncated, regrown or rotated loses no turn and doubles none', async () => {
    const box = sandbox();
    const session = claudeSession(box);
    session.write(session.turn('first'), session.turn('second'));
    await observeOnce(box);
    session.write(session.turn('shorter'));
    await observeOnce(box);
    session.write(session.turn('regrown'), session.turn('past'), session.turn('the cursor'));
    await observeOnce(box);
    renameSync(session.path, session.path.replace('.jsonl', '-old.jsonl'));
    session.write(session.turn('rotated'));
    await observeOnce(box);
    expect((await prompts(box)).sort()).toEqual([
      'first',
      'past',
      'regrown',
      'rotated',
      'second',
      'shorter',
      'the cursor',
    ]);
  });

  test('a history large enough for a second thread is read whole, past a file that fails', async () => {
    const box = sandbox();
    box.write('.codex/sessions/broken.jsonl.zst', 'not compressed at all');
    for (let file = 0; file < 100; file++) {
      const session = claudeSession(box);
      session.write(
        session.turn(`first ${file}`),
        { type: 'progress', data: 'x'.repeat(400_000) },
        session.turn(`second ${file}`),
      );
    }
    expect(await observeOnce(box)).toMatchObject({ files: 100, outcomes: 200, warnings: [{ host: 'codex' }] });
    expect(await observeOnce(box)).toMatchObject({ files: 0 });
    // Whichever thread made a turn's terms, they are the same.
    const indexed = box.mio.store.all('SELECT prompt, answer, terms FROM turns JOIN turn_terms USING (seq)');
    expect(indexed).toHaveLength(200);
    for (const turn of indexed) expect(turn.terms).toBe(` ${saidTerms({ ...turn, passages: [] }).own}`);
  });

  test('a line of millions of small values is skipped unparsed, and a long text of commas is not', async () => {
    const box = sandbox();
    const session = claudeSession(box);
    const [crowded, wordy] = [session.prompt('Crowded'), session.prompt('Wordy')];
    session.write(
      { ...crowded, extra: Array(1_100_000).fill(0) },
      { ...wordy, extra: Array(20).fill(','.repeat(100_000)) },
    );
    expect((await observeOnce(box)).warnings).toMatchObject([{ message: expect.stringContaining('1,000,000 values') }]);
    expect(await storedTurns(box)).toMatchObject([{ prompt: 'Wordy' }]);
  });

  test('two observers at once store each turn once', async () => {
    const box = sandbox();
    for (let file = 0; file < 30; file++) {
      const session = claudeSession(box);
      session.write(...Array.from({ length: 30 }, (_, turn) => session.turn(`task ${file} ${turn}`)));
    }
    const results = await Promise.all([1, 2, 3].map(() => box.json(['observe', '--once'])));
    expect(results.reduce((total, { turns }) => total + turns, 0)).toBe(900);
    expect(new Set(await prompts(box)).size).toBe(900);
  });
});

describe('forks and copies', () => {
  test.each([
    ['claude-code', 'forked-parent.jsonl', 'forked.jsonl'],
    ['claude-code', 'forked.jsonl', 'forked-parent.jsonl'],
    ['pi', 'forked-1.jsonl', 'forked-2.jsonl'],
    ['pi', 'forked-2.jsonl', 'forked-1.jsonl'],
    ['codex', 'forked.jsonl', 'forked-parent.jsonl'],
  ])('%s: reading %s and then %s leaves each turn with its own session', async (host, ...names) => {
    const box = sandbox();
    for (const name of names) {
      install(box, sample(host, name));
      await observeOnce(box);
    }
    const [first, second, ...more] = await storedTurns(box);
    const parent = sample(host, host === 'pi' ? 'forked-1.jsonl' : 'forked-parent.jsonl');
    expect(parent.path).toContain(first.sessionId);
    expect(parent.path).not.toContain(second.sessionId);
    expect(more).toEqual([]);
  });

  test('a Codex fork that replays its parent adds only its own turn', async () => {
    const box = sandbox();
    const parent = sample('codex', 'legacy-0.130.jsonl');
    const [meta, ...history] = recordsOf(parent);
    const id = '01a2ac70-0000-7000-8000-000000000000';
    const event = (payload) => ({ timestamp: '2026-12-25T09:00:00Z', type: 'event_msg', payload });
    const fork = [
      { ...meta, payload: { ...meta.payload, id, forked_from_id: meta.payload.id } },
      meta,
      ...history,
      event({ type: 'task_started', turn_id: '01a2ac71-0000-7000-8000-000000000000' }),
      event({ type: 'user_message', message: 'In the fork' }),
    ];
    box.write(`.codex/sessions/rollout-${id}.jsonl`, jsonLines(fork));
    await observeOnce(box);
    install(box, parent);
    await observeOnce(box);
    expect((await storedTurns(box)).map(({ sessionId }) => sessionId)).toEqual([...Array(4).fill(meta.payload.id), id]);
  });

  test('history repeated inside one file neither doubles a turn nor reopens it', async () => {
    const box = sandbox();
    const session = claudeSession(box);
    const prompt = session.prompt('once', { timestamp: new Date(Date.now() - 5000).toISOString() });
    session.write(prompt, session.answer('Done.'), session.turn('twice'), prompt);
    await observeOnce(box);
    expect(await storedTurns(box)).toMatchObject([{ prompt: 'once', outcome: 'success' }, { prompt: 'twice' }]);
  });

  test('a Gemini session resumed without a patch keeps its next prompt', async () => {
    const box = sandbox();
    const one = sample('gemini', 'resumed.jsonl');
    install(box, one, jsonLines(recordsOf(one).filter((record) => !record.$patch)));
    await observeOnce(box);
    expect(await prompts(box)).toEqual(one.turns.map(({ prompt }) => prompt));
  });

  test('a Codex rollout that is compressed or archived still appears once', async () => {
    const box = sandbox();
    const [read, unread, archived] = ['success', 'resumed', 'mcp'].map((name) => sample('codex', `${name}.jsonl`));
    const files = [read, archived].map((one) => install(box, one));
    await observeOnce(box);
    for (const file of files) rmSync(file);
    for (const { path, bytes } of [read, unread]) box.write(`${path}.zst`, zstdCompressSync(bytes));
    box.write('.codex/archived_sessions/rollout.jsonl', archived.bytes);
    box.write('.codex/archived_sessions/broken.jsonl.zst', 'not compressed at all');
    expect(await observeOnce(box)).toMatchObject({
      turns: 2,
      warnings: [{ message: expect.stringMatching(/could not be read/) }],
    });
    expect(await storedTurns(box)).toHaveLength(4);
  });

  test('the legacy and the current Codex format give the same turn', async () => {
    const box = sandbox();
    for (const name of ['direct-tools.jsonl', 'legacy-0.130.jsonl']) install(box, sample('codex', name));
    await observeOnce(box);
    const [legacy, current] = (await storedTurns(box))
      .filter(({ prompt }) => prompt.includes('19%'))
      .map((turn) => ({ ...turn, id: '', sessionId: '', startedAt: '', endedAt: '' }));
    expect(legacy).toEqual(current);
  });
});

describe('formats that Mio does not know', () => {
  const files = SAMPLES.filter(({ name }) => name === 'success.jsonl');

  test.each(files)('$host: strange records warn until the file goes', async (one) => {
    const box = sandbox();
    const file = install(box, one, jsonLines([1, 2, 3].map((n) => ({ kind: 'utterance', n }))));
    await observeOnce(box);
    const { hosts } = await box.invoke('observer.status');
    expect(hosts.find(({ host }) => host === one.host).warnings).toMatchObject([
      { path: file, message: expect.stringMatching(/format/) },
    ]);
    rmSync(file);
    await observeOnce(box);
    expect(hostWarnings(box.mio.store, one.host)).toEqual([]);
  });

  test.each([
    ['codex', 'UserMessage'],
    ['codex', 'item_completed'],
    ['codex', 'event_msg'],
    ['claude-code', 'user'],
    ['gemini', 'user'],
    ['pi', 'user'],
    ['workbuddy', 'user'],
    ['cursor', 'user'],
  ])('%s: renaming "%s" warns', async (host, word) => {
    const box = sandbox();
    const one = sample(host, 'success.jsonl');
    install(box, one, one.bytes.toString().replaceAll(`"${word}"`, '"renamed"'));
    expect((await observeOnce(box)).warnings).toMatchObject([{ host, message: expect.stringMatching(/format/) }]);
  });

  test('prompts whose replies have all been renamed warn', async () => {
    const box = sandbox();
    const one = sample('gemini', 'legacy-0.38.json');
    install(box, one, one.bytes.toString().replaceAll('"gemini"', '"model"'));
    expect((await observeOnce(box)).warnings).toMatchObject([{ message: expect.stringContaining('format') }]);
  });

  test('numbers written as text, and times in seconds, are read for what they are', async () => {
    const box = sandbox();
    const [codex, workbuddy] = ['codex', 'workbuddy'].map((host) => sample(host, 'success.jsonl'));
    install(box, codex, codex.bytes.toString().replace(/":(\d+)([,}])/g, '":"$1"$2'));
    install(box, workbuddy, workbuddy.bytes.toString().replace(/("timestamp":\d{10})(\d{3})/g, '$1.$2'));
    await observeOnce(box);
    expect(await storedTurns(box)).toMatchObject([
      { startedAt: '2026-12-25T08:40:01.500Z' },
      { host: 'workbuddy' },
      { verification: 'passed', tokens: { input: 4800, output: 160 } },
    ]);
  });

  test.each(files)('$host: fields of any shape stop neither the file nor the listing', async (one) => {
    const box = sandbox();
    const records = recordsOf(one);
    const odd = fc.oneof(
      fc.jsonValue({ maxDepth: 1 }),
      fc.constantFrom(1e308, -1, '', '\0', '\ud800', { toString: 1 }),
    );
    const property = fc.asyncProperty(fc.nat(12), fc.integer({ min: 5, max: 40 }), odd, async (first, step, value) => {
      let count = 0;
      const replace = (key, field) => (key && count++ % step === first % step ? value : field);
      install(box, one, jsonLines(records.map((record) => JSON.parse(JSON.stringify(record), replace))));
      const { warnings } = await observeOnce(box, { host: one.host, rescan: true });
      expect(warnings.filter(({ message }) => message.includes('could not be read'))).toEqual([]);
      await storedTurns(box);
    });
    await fc.assert(property, { numRuns: 80 });
  });

  // Quadratic work on any of these would take minutes.
  test.each(files)('$host: hostile text is read in linear time', async (one) => {
    const box = sandbox();
    const units = [
      '<mio-context>',
      '<!-- MIO_CONTEXT_BEGIN',
      '<user_query>',
      '<hook_context>',
      '<',
      '\\',
      '"',
      ' ',
      '\n',
    ];
    for (const unit of [...units, '```', 'a|', '<<a\n', 'Exit Code: 1', '\x1b[', '{']) {
      const hostile = (key, field) =>
        /^(?:text|content|command|output|aggregated_output)$/.test(key) && typeof field === 'string'
          ? field + unit.repeat((key === 'command' ? 19_000 : 120_000) / unit.length)
          : field;
      install(
        box,
        one,
        recordsOf(one)
          .map((record) => `${JSON.stringify(record, hostile)}\n`)
          .join(''),
      );
      appendFileSync(join(box.home, one.path), `${unit.trim().repeat(300_000 / unit.length)}\n`);
      await observeOnce(box, { host: one.host, rescan: true });
      expect((await storedTurns(box))[0].prompt.length).toBeLessThanOrEqual(16_000);
    }
  });
});

describe('what is never stored', () => {
  const everythingStored = (box) =>
    readdirSync(box.mioHome)
      .filter((name) => name.startsWith('mio.db'))
      .map((name) => readFileSync(join(box.mioHome, name), 'latin1'))
      .join('')
      .toLowerCase();

  test('a secret, also where a cut falls inside it', async () => {
    const box = sandbox();
    const session = claudeSession(box);
    const key = `ghp_${'Zq7'.repeat(12)}`;
    session.write(
      session.prompt(`Use ${key} ${'x '.repeat(7970)}${key}`),
      session.tool(
        'Bash',
        { command: `${'y '.repeat(990)}${key}` },
        `Exit code 1\nerror ${'z '.repeat(440)}${key} ${'z '.repeat(40_000)}${key}`,
      ),
      session.tool('Edit', { file_path: `/tmp/${key}` }),
      session.tool('Read', {}, `denied: ${key}`),
      session.answer(`It is ${key}`),
    );
    await observeOnce(box);
    expect(await storedTurns(box)).toMatchObject([{ answer: 'It is [redacted]', toolErrors: 2 }]);
    expect(everythingStored(box)).not.toContain('zq7zq7');
  });

  test("Mio's own injections, wakes and tool results", async () => {
    const box = sandbox();
    const session = claudeSession(box);
    const block = '<!-- MIO_CONTEXT_BEGIN -->\nownword\n<!-- MIO_CONTEXT_END -->';
    const feedback = '<system-reminder>\nStop hook blocking error from command "Stop": [Mio] ownword</system-reminder>';
    session.write(
      session.prompt(`<mio-context>ownword</mio-context>\nFix it ${block}`),
      session.tool('mcp__mio__memory_query', {}, 'ownword'),
      session.tool('Bash', { command: 'mio wait job_1' }, 'Exit code 1\nownword'),
      session.tool('Bash', { command: 'cat AGENTS.md x' }, `Exit code 1\n${block}\nno x`),
      session.answer('Fixed.'),
      session.turn('[Mio] ownword\n(Automatic message wake_0123456789ab.)', 'The build passed.'),
      session.prompt(`<task-notification></task-notification>${feedback}`, { turnOrigin: 'task_notification' }),
      session.answer('Noted.'),
      session.turn('Why does [Mio] print <mio-context> tags?'),
    );
    await observeOnce(box);
    expect(await storedTurns(box)).toMatchObject([
      { prompt: 'Fix it', toolErrors: 3 },
      { prompt: '', origin: 'wake', title: 'The build passed.' },
      { prompt: '', origin: 'wake' },
      { prompt: 'Why does [Mio] print <mio-context> tags?', origin: 'user' },
    ]);
    expect(everythingStored(box)).not.toContain('ownword');
  });

  test.each([
    ['gemini', 'hooks.jsonl', 'MARK_STOP'],
    ['cursor', 'success.jsonl', /(?<=<user_query>)[^<]+/],
  ])("%s: Mio's follow-up at a turn's end, which is recorded as a typed prompt", async (host, name, prompt) => {
    const box = sandbox();
    const one = sample(host, name);
    const followUp = JSON.stringify(wakeText('Go on with ownword', 'wake_0123456789ab')).slice(1, -1);
    install(box, one, one.bytes.toString().replace(prompt, followUp));
    await observeOnce(box);
    expect(await storedTurns(box)).toContainEqual(expect.objectContaining({ origin: 'wake', prompt: '' }));
    expect(everythingStored(box)).not.toContain('ownword');
  });

  test("a forgotten session's turn, though a fork repeats it", async () => {
    const box = sandbox();
    install(box, sample('claude-code', 'forked-parent.jsonl'));
    await observeOnce(box);
    await box.invoke('data.forget', { ids: [(await storedTurns(box))[0].sessionId] });
    install(box, sample('claude-code', 'forked.jsonl'));
    await observeOnce(box);
    expect(await prompts(box)).toEqual(['In this branch, run it.']);
  });

  test('a forgotten turn, though it goes on and is read again', async () => {
    const box = sandbox();
    const session = claudeSession(box);
    session.write(session.turn('kept'), session.prompt('regretted'));
    await observeOnce(box);
    await box.invoke('data.forget', { ids: [(await storedTurns(box))[1].id] });
    writeFileSync(session.path, jsonLines([session.answer('regretted too')]), { flag: 'a' });
    await observeOnce(box);
    await observeOnce(box, { rescan: true });
    expect(await prompts(box)).toEqual(['kept']);
    expect(everythingStored(box)).not.toContain('regretted');
  });
});
