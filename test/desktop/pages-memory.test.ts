// What Memory, Sessions and Settings say is so, in a browser.
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { addTurn } from '../memory/recall/history.ts';
import { createSandbox } from '../support/sandbox.ts';
import { canRunDashboard, openDashboard } from './dashboard.ts';

describe.runIf(canRunDashboard('Memory and Settings in a browser'))('Memory and Settings in a browser', () => {
  let box: ReturnType<typeof createSandbox>;
  let ui: Awaited<ReturnType<typeof openDashboard>>;

  const record = (content, more = {}) => box.invoke('memory.record', { content, ...more });
  const find = async (query) => (await box.invoke('memory.search', { query, all: true, limit: 100 })).results;
  const open = (route) => ui.page.evaluate(`location.hash = '#/${route}'`);

  async function openNote(content, more = {}) {
    const { id } = await record(content, more);
    await open(`memory/${id}`);
    await ui.see(content, ui.details);
    return id;
  }

  beforeAll(async () => {
    box = createSandbox();
    await box.invoke('settings.update', { onboarded: true });
    ui = await openDashboard(box);
  });
  afterEach(() => expect(ui.problems.splice(0)).toEqual([]));
  afterAll(() => box.dispose());

  test('Supersede goes by its form, and a move starts at home and can be undone', async () => {
    await openNote('Deploys happen on Fridays.', { pinned: true, paths: ['ci/**'] });
    await ui.choose('Supersede…', ui.details);
    await ui.fill('Note', 'Releases go out daily.');
    await ui.fill('Files', '');
    await ui.dialog.getByRole('checkbox').uncheck();
    await ui.submit('Save');
    const successor = async () => (await box.invoke('memory.get', { id: (await find('daily'))[0].id })).note;
    expect(await successor()).toMatchObject({ pinned: false, paths: [] });

    await ui.see('Releases go out daily.', ui.details);
    await ui.choose('Move…', ui.details);
    expect(await ui.named('button', 'Move', ui.dialog).isDisabled()).toBe(true);
    await ui.dialog.getByRole('combobox').selectOption('');
    await ui.submit('Move');
    expect((await successor()).project).toBeNull();
    await ui.press('Undo', ui.page.locator('.toast', { hasText: 'Moved' }));
    await expect.poll(successor).toMatchObject({ project: 'shop-api' });
  });

  test('an edit of a note that was forgotten meanwhile is not lost', async () => {
    const id = await openNote('Backups run at noon.');
    await ui.press('Edit');
    await ui.fill('Note', 'Backups run at dusk.');
    await box.invoke('data.forget', { ids: [id] });
    await ui.press('Save', ui.dialog);
    await ui.see('forgotten meanwhile', ui.dialog);
    await ui.submit('Save');
    expect(await find('dusk')).toHaveLength(1);
  });

  test('a result opens its turn, Back has the query, and selecting all takes every match', async () => {
    for (let turn = 1; turn <= 30; turn++) {
      const prompt = `Step ${turn} of the migration${turn === 4 ? ', with the kestrel' : ''}`;
      addTurn(box, { session_id: 'long', prompt, started_at: Date.now() - (100 - turn) * 60_000 });
    }
    await open('memory/browse');
    await ui.see(`${(await find('')).length} records`, ui.page.getByRole('listbox'));
    const search = ui.page.getByRole('searchbox');
    await search.fill('kestrel');
    await ui.see('with the kestrel', ui.details);
    await ui.press('Open session');
    await ui.see('Step 4 of', ui.details.locator('[aria-current]'));
    await ui.page.goBack();
    await ui.named('searchbox', 'Search memory').waitFor();
    expect(await search.inputValue()).toBe('kestrel');

    await search.fill('migration');
    await ui.see('Over 20 records');
    await ui.page.getByRole('option').filter({ hasText: 'migration' }).nth(1).click();
    await ui.page.keyboard.press('ControlOrMeta+a');
    await ui.see('30 records selected');
  });

  test('a rule on commands asks before it is tightened, since a browser cannot loosen it', async () => {
    await open('settings/commands');
    const host = ui.page.getByRole('radio', { name: /Let its host decide/ });
    await host.press('ArrowDown');
    await ui.see('not loosen', ui.dialog);
    expect((await box.invoke('settings.get')).commands).toBe('host');
    await ui.submit('Save');
    await expect.poll(() => host.isDisabled()).toBe(true);
  });

  test('Sync is set up with a folder, run and turned off', async () => {
    await open('settings/sync');
    await ui.press('Set up sync…');
    await ui.fill('Remote', join(box.home, 'remote'));
    await ui.dialog.getByRole('checkbox').uncheck();
    await ui.submit('Set up sync');
    await ui.press('Sync now');
    await ui.see(/^Sent \d+ records?, received 0/);
    expect((await box.invoke('sync.status')).link).toMatchObject({ encrypted: false, pending: 0 });
    await ui.press('Turn off');
    await ui.submit('Turn off');
    await ui.see('Sync is off');
  });
});
