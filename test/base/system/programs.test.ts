import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { endTree } from '../../../core/base/system/end-tree.ts';
import { findProgram } from '../../../core/base/system/programs.ts';
import { compareVersions } from '../../../core/base/system/version.ts';
import { isAlive, sandbox } from '../../support/sandbox.ts';

test('a pre-release is older than its release', () => {
  const ordered = ['1.0.9', '1.0.10', '1.1.0-beta.2', '1.1.0-beta.10', '1.1.0'];
  expect(ordered.toReversed().sort(compareVersions)).toEqual(ordered);
});

describe.skipIf(process.platform === 'win32')('with POSIX programs', () => {
  test("a relative PATH entry counts only for a command that is the user's own", () => {
    const box = sandbox();
    const [planted, real] = ['shop-api/bin/tool', 'bin/tool'].map((path) => box.write(path, ''));
    for (const file of [planted, real]) chmodSync(file, 0o755);
    box.write('plain/tool', '');
    const env = { PATH: `bin::${join(box.home, 'plain')}:${join(box.home, 'bin')}` };
    expect(findProgram('tool', env)).toBe(real);
    expect(findProgram('tool', env, box.project)).toBe(planted);
    expect(findProgram('./bin/tool', env, box.project)).toBe(planted);
    expect(findProgram('./tool', env, box.project)).toBeUndefined();
  });

  test("a helper's children end with it", async () => {
    const child = spawn('sh', ['-c', 'sleep 60 & echo $!; wait']);
    const grandchild = Number(await once(child.stdout, 'data'));
    expect(isAlive(grandchild)).toBe(true);
    await endTree(child);
    await expect.poll(() => [child.pid, grandchild].some(isAlive)).toBe(false);
  });

  test('a helper still ends where there is no ps', async () => {
    const child = spawn('sleep', ['60']);
    vi.stubEnv('PATH', '/nowhere');
    await endTree(child).finally(vi.unstubAllEnvs);
    expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
  });
});
