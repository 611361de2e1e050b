import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { embedRecords } from '../../../core/memory/meaning/embed-records.ts';
import { countEmbedded } from '../../../core/memory/meaning/vectors.ts';
import { MODEL } from '../../../core/memory/model/files.ts';
import { WarmModel } from '../../../core/memory/model-host/warm-model.ts';
import { embed, hasModel, MODEL_FOLDER } from '../../support/model.ts';
import { sandbox } from '../../support/sandbox.ts';
import { addNote } from '../recall/history.ts';

const MINUTE_MS = 60_000;

describe.runIf(hasModel('Loading the model'))('the model', () => {
  test('is unloaded ten minutes after its last use, and loaded again for the next', async () => {
    const warm = new WarmModel(sandbox().mio.machine);
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => warm.stop().finally(() => vi.useRealTimers()));
    const use = () => warm.ask(MODEL_FOLDER, { type: 'embed', text: 'refunds' });
    const vector = await use();
    vi.advanceTimersByTime(9 * MINUTE_MS);
    await use();
    vi.advanceTimersByTime(9 * MINUTE_MS);
    expect(warm.isLoaded).toBe(true);
    vi.advanceTimersByTime(MINUTE_MS);
    expect(warm.isLoaded).toBe(false);
    expect(await use()).toEqual(vector);
  });

  test('answers during work of low priority, and ends once both are done', async () => {
    const box = sandbox();
    addNote(box, { content: 'Customers may ask for a refund within thirty days.' });
    const warm = new WarmModel(box.mio.machine);
    onTestFinished(() => warm.stop());
    const [, vector] = await Promise.all([
      warm.askAtLowPriority(MODEL_FOLDER, { type: 'catch-up' }),
      warm.ask(MODEL_FOLDER, { type: 'embed', text: 'refunds' }),
    ]);
    expect(vector).toHaveLength(MODEL.dimensions);
    expect(countEmbedded(box.mio.store).embedded).toBe(1);
    expect(warm.isLoaded).toBe(false);
  });

  test('leaves search to words once it is damaged, though the records have vectors', async () => {
    const box = sandbox();
    const id = addNote(box, { content: 'Customers may ask for a refund within thirty days.' });
    await embedRecords(box.mio, embed);
    const folder = join(box.mioHome, 'model', MODEL.name);
    cpSync(MODEL_FOLDER, folder, { recursive: true });
    writeFileSync(join(folder, MODEL.weights.name), Buffer.alloc(MODEL.weights.bytes));
    expect((await box.invoke('memory.search', { query: 'refund' })).results).toMatchObject([{ id }]);
  });
});
