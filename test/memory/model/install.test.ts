import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { MODEL } from '../../../core/memory/model/files.ts';
import { hasModel, MODEL_CACHE, MODEL_FOLDER, mirror } from '../../support/model.ts';
import { sandbox } from '../../support/sandbox.ts';

test('without a model, "model wait" returns without starting a runtime, and the doctor says what is missing', async () => {
  const box = sandbox();
  expect(await box.json(['model', 'wait'])).toMatchObject({ state: 'missing', embedded: 0 });
  expect(existsSync(join(box.mioHome, 'run', 'endpoint.json'))).toBe(false);
  const { findings } = await box.invoke('hosts.doctor');
  expect(findings.find(({ id }) => id === 'model').fix).toContain('mio model install');
});

describe.runIf(hasModel('Installing the model'))('installing', () => {
  test('an interrupted download goes on where it stopped, and a finished one is not repeated', async () => {
    const box = sandbox();
    const part = join(box.mioHome, 'model', MODEL.name, `${MODEL.weights.name}.part`);
    const { starts, caller } = await mirror(box, async (response, bytes, count) => {
      if (count > 1) return response.end(bytes);
      response.write(bytes.subarray(0, 5000));
      await expect.poll(() => statSync(part, { throwIfNoEntry: false })?.size).toBe(5000);
      response.destroy();
    });
    await expect(box.invoke('model.install', {}, caller)).rejects.toThrow(/Could not download .*--from FOLDER/);
    expect(await box.invoke('model.status')).toMatchObject({ state: 'missing', downloaded: 5000 });
    expect((await box.invoke('model.install', {}, caller)).state).toBe('installed');
    await box.invoke('model.install', {}, caller);
    expect(starts).toEqual([0, 5000, 0]);
  });

  test('a download with another hash is thrown away', async () => {
    const box = sandbox();
    const { caller } = await mirror(box, (response, bytes) => response.end(bytes.fill(0, 100, 200)));
    await expect(box.invoke('model.install', {}, caller)).rejects.toThrow("does not have the model's hash");
    expect(readdirSync(join(box.mioHome, 'model', MODEL.name))).toEqual([]);
  });

  test('a damaged model is named, an install from a folder mends it, and removing spares other files', async () => {
    const box = sandbox({ env: { MIO_MODEL_DIR: '~/models' } });
    await expect(box.invoke('model.install', { from: '.' })).rejects.toThrow(`There is no ${MODEL.weights.name} in`);
    const { folder } = await box.invoke('model.install', { from: MODEL_CACHE });
    expect(folder).toBe(join(box.home, 'models', MODEL.name));
    writeFileSync(join(folder, MODEL.tokenizer.name), Buffer.alloc(MODEL.tokenizer.bytes));
    const { findings } = await box.invoke('hosts.doctor');
    expect(findings.find(({ id }) => id === 'model')).toMatchObject({
      level: 'warning',
      detail: expect.stringContaining('tokenizer.json is damaged'),
    });
    expect((await box.invoke('model.install', { from: MODEL_FOLDER })).state).toBe('installed');
    writeFileSync(join(folder, 'mine.txt'), '');
    expect((await box.invoke('model.remove')).state).toBe('missing');
    expect(readdirSync(folder)).toEqual(['mine.txt']);
  });
});
