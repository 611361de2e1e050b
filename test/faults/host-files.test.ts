import { execFileSync } from 'node:child_process';
import { appendFileSync, linkSync, mkdirSync, readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { install, read, settleIn, snapshot } from '../manage/install/host-files.ts';
import { sandbox } from '../support/sandbox.ts';
import { canMakeNamespaces, isInNamespace, runInNamespace } from './namespace.ts';

function mount(box, path, ...words) {
  const folder = join(box.home, path);
  mkdirSync(folder, { recursive: true });
  execFileSync('mount', [...words, folder]);
  box.onDispose(() => execFileSync('umount', ['--lazy', folder]));
  return folder;
}

if (isInNamespace) {
  test.each([
    ['linked', true],
    ['plain', false],
  ])('an install changes all or nothing, however little room there is beside a %s config', async (_, isLinked) => {
    const box = sandbox();
    const disk = mount(box, '.claude', '-t', 'tmpfs', '-o', 'size=256k', 'tmpfs');
    const allow = Array.from({ length: 500 }, (_, n) => `Bash(npm run task${n})`);
    const settings = box.write('.claude/settings.json', JSON.stringify({ permissions: { allow } }));
    if (isLinked) linkSync(settings, join(disk, 'kept.json'));
    const filler = join(disk, 'filler');
    expect(() => appendFileSync(filler, Buffer.alloc(1 << 20))).toThrow('ENOSPC');
    const state = () => [
      readFileSync(settings, 'utf8'),
      readdirSync(disk),
      readdirSync(box.home).includes('.claude.json'),
    ];
    const before = state();
    for (; ; truncateSync(filler, statSync(filler).size - 4096)) {
      const failure = await install(box, 'claude-code').then(
        () => undefined,
        (error) => error,
      );
      if (!failure) break;
      expect(failure).toMatchObject({ code: 'disk_full', message: expect.stringContaining(disk) });
      expect(state()).toEqual(before);
    }
    expect(JSON.parse(read(box, '.claude/settings.json')).permissions.allow).toContain('mcp__mio__more');
  });

  test('a home that a container mounts elsewhere is not repaired, and its launcher works there', async () => {
    const box = sandbox({ env: { MIO_HOME: '~/.mio-intelligence/ana/mio' } });
    settleIn(box, 'codex');
    await install(box, 'codex');
    box.mio.close();
    const launcher = readFileSync(join(box.mioHome, 'bin/mio'), 'utf8');
    const inside = mount(box, '.mio-intelligence/data', '--bind', box.mioHome);
    mount(box, '.mio-intelligence/ana', '-t', 'tmpfs', 'tmpfs');
    const before = snapshot(box);

    const { findings } = await box.json(['doctor', '--repair'], { env: { MIO_HOME: inside } });
    expect(findings.filter(({ level }) => level === 'error')).toEqual([]);
    expect(findings).toContainEqual(expect.objectContaining({ id: 'codex:handshake', level: 'ok' }));
    expect(snapshot(box)).toEqual(before);
    expect(readFileSync(join(inside, 'bin/mio'), 'utf8')).toBe(launcher);
    expect(readdirSync(join(box.mioHome, '..'))).toEqual([]);
  });
} else {
  test.runIf(canMakeNamespaces("Hosts' files"))(
    "hosts' files on a full disk and in a container, in a mount namespace",
    () => runInNamespace(import.meta.filename),
    300_000,
  );
}
