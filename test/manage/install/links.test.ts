import { execFileSync } from 'node:child_process';
import { cpSync, linkSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { endingOutside } from '../../../core/base/system/mounts.ts';
import { HOST_NAMES } from '../../../core/contract/host-names.ts';
import { sandbox } from '../../support/sandbox.ts';
import { install, read, settleIn, snapshot, statusOf } from './host-files.ts';

const onPosix = describe.skipIf(process.platform === 'win32');

function share(box, link, content, ...paths) {
  const file = box.write('dotfiles/shared', content);
  for (const path of paths.map((name) => join(box.home, name))) {
    mkdirSync(dirname(path), { recursive: true });
    link(file, path);
  }
  return () => read(box, 'dotfiles/shared');
}

onPosix.each([
  ['symbolic', symlinkSync],
  ['hard', linkSync],
])('one file behind %s links', (_, link) => {
  test.each([
    ['codex', 'gemini', 'Mine\n'],
    ['gemini', 'codex', ''],
  ])('keeps its block when %s is uninstalled, until %s is', async (first, second, own) => {
    const box = sandbox();
    const rules = share(box, link, own, '.codex/AGENTS.md', '.gemini/GEMINI.md');
    const before = snapshot(box);
    for (const host of ['codex', 'gemini']) await install(box, host);
    const installed = rules();
    expect(installed.match(/MIO_RULES_BEGIN/g)).toHaveLength(1);
    expect(JSON.stringify(await box.invoke('hosts.uninstallAll', { dryRun: true }))).toContain('-<!-- MIO_RULES_BEGIN');
    await box.invoke('hosts.uninstall', { host: first });
    expect(rules()).toBe(installed);
    await box.invoke('hosts.uninstall', { host: second });
    expect(snapshot(box)).toEqual(before);
  });

  test("keeps Gemini's block when Codex moves to an override", async () => {
    const box = sandbox();
    const rules = share(box, link, 'Mine\n', '.codex/AGENTS.md', '.gemini/GEMINI.md');
    for (const host of ['codex', 'gemini']) await install(box, host);
    box.write('.codex/AGENTS.override.md', 'Other\n');
    await install(box, 'codex');
    expect(rules()).toContain('MIO_RULES_BEGIN');
    await box.invoke('hosts.uninstall', { host: 'gemini' });
    expect(rules()).toBe('Mine\n');
  });

  test("is edited once for a host's two profiles", async () => {
    const box = sandbox();
    const config = share(box, link, 'model: x\n', '.hermes/config.yaml', '.hermes/profiles/work/config.yaml');
    expect((await install(box, 'hermes')).files).toHaveLength(1);
    expect(await statusOf(box, 'hermes')).toMatchObject({ problems: [] });
    await box.invoke('hosts.uninstall', { host: 'hermes' });
    expect(config()).toBe('model: x\n');
  });
});

onPosix('another path', () => {
  test.each(['mioHome', 'home'])('to the %s needs no repair, and uninstalls to the same bytes', async (which) => {
    const box = sandbox();
    for (const host of HOST_NAMES) settleIn(box, host);
    const before = snapshot(box);
    for (const host of HOST_NAMES) await install(box, host);
    const [installed, launcher] = [snapshot(box), read(box, '.mio-intelligence/bin/mio')];
    const link = join(sandbox().home, 'link');
    symlinkSync(box[which], link);
    Object.assign(
      box.machine,
      which === 'home' ? { home: link, mioHome: join(link, '.mio-intelligence') } : { mioHome: link },
    );

    expect((await box.invoke('hosts.list')).hosts.flatMap(({ problems }) => problems)).toEqual([]);
    for (const host of HOST_NAMES) await install(box, host);
    expect(snapshot(box)).toEqual(installed);
    expect(read(box, '.mio-intelligence/bin/mio')).toBe(launcher);
    for (const host of HOST_NAMES) await box.invoke('hosts.uninstall', { host });
    expect(snapshot(box)).toEqual(before);
  });

  test('is the one to write once the home has moved there', async () => {
    const box = sandbox();
    await install(box, 'codex');
    box.mio.close();
    box.machine.mioHome = join(box.home, 'moved');
    renameSync(box.mioHome, box.machine.mioHome);
    expect(await statusOf(box, 'codex')).toMatchObject({ state: 'needs-repair' });
    await install(box, 'codex');
    for (const file of ['.codex/hooks.json', 'moved/bin/mio']) expect(read(box, file)).not.toContain(box.mioHome);
  });

  test("to a copy of the home does not take the original's hosts in an upgrade", async () => {
    const box = sandbox();
    await install(box, 'codex');
    box.mio.close();
    box.machine.mioHome = join(box.home, 'copy');
    cpSync(box.mioHome, box.machine.mioHome, { recursive: true });
    expect(await box.invoke('hosts.rewire')).toMatchObject({ changed: false });
    expect(read(box, 'copy/bin/mio')).not.toContain(box.mioHome);
  });

  test("to a copy of the launcher runs in the copy's home", async () => {
    const box = sandbox();
    await box.invoke('hosts.init');
    const copy = join(box.home, 'copy');
    cpSync(join(box.mioHome, 'bin'), join(copy, 'bin'), { recursive: true });
    expect(JSON.parse(execFileSync(join(copy, 'bin/mio'), ['--json', 'status'], { env: box.env })).home).toBe(copy);
  });
});

test.each([
  ['/mio', '/ana/.mio /mio', '/ana/.mio'],
  ['/root/.mio', '/@home/ana /root', '/ana/.mio'],
  ['/my data', '/home/ana/.mio /my\\040data', '/ana/.mio'],
  ['/mnt/disk/.mio', '/ /mnt/disk', undefined],
  ['/mio-2', '/ana/.mio /mio', undefined],
])('%s, with the mount %s, ends outside in %s', (folder, mount, ending) => {
  expect(endingOutside(folder, `1 0 8:1 / / rw - ext4 a rw\n2 1 8:2 ${mount} rw - ext4 b rw\n`)).toBe(ending);
});

onPosix('an install that is killed', () => {
  test.each([2, 3])("before its rename number %i leaves nothing new among the host's files", async (count) => {
    const box = sandbox();
    settleIn(box, 'claude-code');
    const before = snapshot(box);
    const killer = box.write(
      'shop-api/kill.cjs',
      `const fs = require('node:fs'), rename = fs.renameSync; let left = ${count};
       fs.renameSync = (from, to) => /\\.json$|\\.md$/.test(to) && !to.includes('/bin/') && --left === 0
         ? process.kill(process.pid, 'SIGKILL') : rename(from, to);`,
    );
    const { code } = await box.run(['install', 'claude-code'], { env: { NODE_OPTIONS: `--require ${killer}` } });
    expect(code).toBeNull();
    expect(Object.keys(snapshot(box)).filter((path) => !(path in before) && path !== '.claude/rules')).toEqual([]);
    await install(box, 'claude-code');
    expect(readdirSync(join(box.mioHome, 'drafts'))).toEqual([]);
  });

  test('on another disk leaves a draft, which the next one deletes', async () => {
    const box = sandbox();
    const draft = box.write('.codex/.config.toml.mio-0123abcd', 'half');
    await install(box, 'codex');
    expect(() => rmSync(draft)).toThrow(/ENOENT/);
  });
});
