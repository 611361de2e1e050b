import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';

test.each([
  ['search', ['search', 'anything']],
  ['hook', ['hook', 'codex']],
])('the code cache of a %s is used again, and replaced when it does not fit', async (use, words) => {
  const box = sandbox({ env: { MIO_CACHE_DIR: '' } });
  const folder = join(box.mioHome, 'cache');
  for (let n = 0; n < 20; n++) box.write(join(folder, `of-an-older-version-${n}`), '');
  // The run that makes the store loads other modules than those after it.
  await box.run(words);
  await box.run(words);
  const names = readdirSync(folder);
  expect(names).toHaveLength(12);
  const file = join(
    folder,
    names.find((name) => name.startsWith(use)),
  );
  const { mtimeMs } = statSync(file);
  await box.run(words);
  expect(statSync(file).mtimeMs).toBe(mtimeMs);

  writeFileSync(file, readFileSync(file).subarray(0, 1000));
  expect(await box.run(words)).toMatchObject({ code: 0, stderr: '' });
  expect(statSync(file).size).toBeGreaterThan(1000);
});

test('the code cache grows by what a later run loads', async () => {
  const box = sandbox({ env: { MIO_CACHE_DIR: '' } });
  const folder = join(box.mioHome, 'cache');
  async function sizeAfter(payload) {
    const input = JSON.stringify({ session_id: 's', cwd: box.project, ...payload });
    await box.run(['hook', 'codex'], { input, env: { MIO_HOOK_TIMEOUT_MS: '60000' } });
    return statSync(join(folder, readdirSync(folder)[0])).size;
  }
  const first = await sizeAfter({ hook_event_name: 'Stop' });
  expect(await sizeAfter({ hook_event_name: 'UserPromptSubmit', prompt: 'fix the checkout' })).toBeGreaterThan(first);
});

test('the code cache alone makes no home', async () => {
  const box = sandbox({ env: { MIO_CACHE_DIR: '' } });
  await box.run(['--version']);
  expect(existsSync(box.mioHome)).toBe(false);
});
