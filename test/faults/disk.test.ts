import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { claudeSession, jsonLines, storedTurns } from '../memory/observer/samples.ts';
import { gate } from '../supervision/jobs/support.ts';
import { createSandbox, isAlive } from '../support/sandbox.ts';
import { canMakeNamespaces, isInNamespace, runInNamespace } from './namespace.ts';
import { hook } from './support.ts';

const FULL = { code: 'disk_full', message: expect.stringMatching(/disk .*is full/) };
const UNWRITABLE = { code: 'store_unwritable', message: expect.stringMatching(/writable, or set MIO_HOME/) };

/** A sandbox whose MIO_HOME lies on a small disk of its own. */
function smallDisk() {
  const box = createSandbox({ env: { MIO_HOME: '~/disk/mio' } });
  const disk = join(box.home, 'disk');
  const filler = join(disk, 'filler');
  mkdirSync(disk);
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=32m', 'tmpfs', disk]);
  onTestFinished(async () => {
    await box.run(['runtime', 'stop']);
    execFileSync('umount', ['--lazy', disk]);
    await box.dispose();
  });
  return {
    ...box,
    fill: () => expect(() => appendFileSync(filler, Buffer.alloc(33 << 20))).toThrow('ENOSPC'),
    free: () => rmSync(filler),
    remount: (mode) => execFileSync('mount', ['-o', `remount,${mode}`, disk]),
    found: async (query) => (await box.json(['search', query])).results.map(({ content }) => content),
    integrity: () => box.mio.store.db.pragma('integrity_check', { simple: true }),
  };
}

async function expectQuietHooks(box) {
  const runs = await Promise.all([hook(box, 'SessionStart'), hook(box, 'UserPromptSubmit', { prompt: 'Go on' })]);
  expect(runs).toMatchObject([0, 1].map(() => ({ code: 0, stderr: '' })));
}

if (isInNamespace) {
  describe('on a full disk', () => {
    test('an agent is told, keeps its sidecar, and writes again once there is room', async () => {
      const box = smallDisk();
      const { call } = await box.mcp();
      await call('memory_record', { content: 'Prices are stored in cents' });
      box.fill();
      await expectQuietHooks(box);
      expect((await call('memory_record', { content: 'Refunds take a week' })).error).toEqual(FULL);
      box.fill();
      expect((await call('memory_query', { query: 'prices' })).results).toHaveLength(1);
      expect((await box.json(['remember', 'Refunds take a week'])).error).toEqual(FULL);
      expect((await box.json(['backup'])).error).toEqual(FULL);
      expect((await box.json(['backup', '--list'])).backups).toEqual([]);
      box.free();
      expect((await call('memory_record', { content: 'Refunds take a week' })).duplicate).toBeFalsy();
      expect(await box.found('prices refunds')).toHaveLength(2);
      expect(box.integrity()).toBe('ok');
    });

    test('the ballast makes room to read and to forget, and comes back', async () => {
      const box = smallDisk();
      const { id } = await box.json(['remember', 'Prices are stored in cents']);
      box.fill();
      expect(await box.found('prices')).toEqual(['Prices are stored in cents']);
      expect((await box.json(['forget', id])).error).toBeUndefined();
      expect(existsSync(join(box.mioHome, 'ballast'))).toBe(false);
      box.fill();
      expect((await box.json(['search', 'prices'])).error).toEqual(FULL);
      expect((await box.json(['runtime', 'start'])).error).toEqual(FULL);
      await expectQuietHooks(box);
      box.free();
      expect(await box.found('prices')).toEqual([]);
      expect(existsSync(join(box.mioHome, 'ballast'))).toBe(true);
    });

    test('the runtime lives on, can stop a job, and catches up with turns, exits and watches', async () => {
      const box = smallDisk();
      box.chooseToRead();
      const session = claudeSession(box);
      session.write(session.turn('before'));
      const log = box.write('shop-api/build.log', '');
      const ending = await box.invoke('jobs.start', { command: `${gate('end')}; exit 3` });
      const endless = await box.invoke('jobs.start', { command: gate('never') });
      const watch = await box.invoke('watches.file', { path: log, ok: 'built' });
      const { pid } = await box.invoke('runtime.info');
      await expect.poll(() => storedTurns(box)).toHaveLength(1);

      box.fill();
      appendFileSync(session.path, jsonLines(session.turn('during')));
      writeFileSync(log, 'built\n');
      box.write('shop-api/end', '');
      await expect.poll(() => isAlive(ending.pid)).toBe(false);
      await expectQuietHooks(box);
      // The job may be what fills the disk.
      await box.run(['stop', endless.id]);
      await expect.poll(() => isAlive(endless.pid)).toBe(false);

      box.free();
      await expect.poll(() => storedTurns(box)).toHaveLength(2);
      const events = async () => (await box.invoke('events.list')).events.map((e) => `${e.sourceId} ${e.type}`).sort();
      await expect.poll(events).toEqual([`${ending.id} exit`, `${endless.id} exit`, `${watch.id} succeeded`].sort());
      expect((await box.invoke('runtime.info')).pid).toBe(pid);
      expect(box.integrity()).toBe('ok');
    });
  });

  test('a read-only home is named, harms no agent, and works again once it is writable', async () => {
    const box = smallDisk();
    await box.json(['remember', 'Prices are stored in cents']);
    await box.json(['runtime', 'start']);
    await box.json(['runtime', 'stop']);
    await expect.poll(() => box.remount('ro')).toBeDefined();
    const { call, client } = await box.mcp({ env: { MIO_HOST: 'codex' } });
    expect((await client.listTools()).tools).not.toEqual([]);
    expect((await call('memory_record', { content: 'Refunds take a week' })).error).toEqual(UNWRITABLE);
    for (const words of [['remember', 'more'], ['runtime', 'start'], ['backup'], ['run', '--', 'true']]) {
      expect((await box.json(words)).error, words[0]).toEqual(UNWRITABLE);
    }
    expect((await box.run(['doctor'])).stdout).toContain('cannot be written');
    await expectQuietHooks(box);
    box.remount('rw');
    await call('memory_record', { content: 'Refunds take a week' });
    expect(await box.found('prices refunds')).toHaveLength(2);
  });
} else {
  test.runIf(canMakeNamespaces('Disk faults'))(
    'a full disk and a read-only home, in a mount namespace',
    () => runInNamespace(import.meta.filename),
    300_000,
  );
}
