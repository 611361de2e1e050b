// What the pages do when an answer is slow, or when something changes under an open form.
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox.ts';
import { canRunDashboard, openDashboard } from './dashboard.ts';

describe.runIf(canRunDashboard('The pages under slow answers'))('the pages under slow answers', () => {
  let box: ReturnType<typeof createSandbox>;
  let ui: Awaited<ReturnType<typeof openDashboard>>;

  /** Keeps an operation's calls from the runtime until the returned function is called. */
  async function hold(operation) {
    const gate = await ui.page.evaluateHandle((name) => {
      const { promise, resolve } = Promise.withResolvers();
      const send = globalThis.fetch;
      globalThis.fetch = async (url, options) => {
        if (url === `/api/call/${name}`) await promise;
        return send(url, options);
      };
      return { open: resolve };
    }, operation);
    return () => gate.evaluate(({ open }) => open());
  }

  async function openNewNote(content, more = {}) {
    const { id } = await box.invoke('memory.record', { content, ...more });
    await ui.go('Memory', 'Browse');
    await ui.row(content).click();
    await ui.see(content, ui.details);
    return id;
  }

  const noteOf = async (id) => (await box.invoke('memory.get', { id })).note;

  beforeAll(async () => {
    box = createSandbox();
    await box.invoke('settings.update', { onboarded: true });
    ui = await openDashboard(box);
  });
  afterEach(() => expect(ui.problems.splice(0)).toEqual([]));
  afterAll(() => box.dispose());

  test('a key never acts on the record that the selection has just left', async () => {
    const below = await box.invoke('memory.record', { content: 'Invoices are numbered by year.' });
    const above = await openNewNote('Deploys wait for the smoke test.');
    const release = await hold('memory.get');
    await ui.page.keyboard.press('ArrowDown');
    await ui.page.keyboard.press('a');
    await release();
    await ui.see('Invoices are numbered', ui.details);
    await ui.page.keyboard.press('p');
    await ui.named('button', 'Unpin').waitFor();
    expect([await noteOf(above), await noteOf(below.id)]).toMatchObject([{ archived: false }, { pinned: true }]);
  });

  test("a link is followed though the last selection's address is still to be written", async () => {
    await ui.go('Hosts');
    await ui.row('Codex').waitFor();
    await ui.page.evaluate(`{
      document.querySelectorAll('[role=option]')[2].click();
      for (const started = performance.now(); performance.now() - started < 200; );
      document.querySelector('a[href="#/inbox"]').click();
    }`);
    await ui.named('heading', 'Inbox').waitFor();
    await ui.page.goBack();
    await ui.page.locator('[aria-posinset="3"][aria-selected=true]').waitFor();
  });

  test('a click covers its place against a second, and each act has its own Undo', async () => {
    const first = await box.invoke('memory.record', { content: 'Moles tunnel.' });
    const second = await openNewNote('Bats roost by day.');
    await ui.page.evaluate(`addEventListener('click', ({ clientX, clientY }) => {
      window.nextHit = document.elementFromPoint(clientX, clientY).className;
    }, { capture: true, once: true })`);
    await ui.press('Archive');
    expect(await ui.page.evaluate('window.nextHit')).toBe('click-cover');
    await ui.see('Moles tunnel.', ui.details);
    await ui.press('Archive');
    const messages = ui.page.locator('.toast', { hasText: 'Archived' });
    await expect.poll(() => ui.named('button', 'Undo', messages).count()).toBe(2);
    await ui.press('Undo', messages);
    await ui.row('Bats roost').waitFor();
    expect([await noteOf(first.id), await noteOf(second)]).toMatchObject([{ archived: true }, { archived: false }]);
  });

  test('a narrow window shows the list or the detail', async ({ onTestFinished }) => {
    const size = ui.page.viewportSize();
    onTestFinished(() => ui.page.setViewportSize(size));
    await ui.page.setViewportSize({ width: 390, height: 700 });
    await ui.go('Hosts');
    await ui.row('Codex').waitFor();
    expect(await ui.details.count()).toBe(0);
    await ui.row('Codex').click();
    await ui.named('heading', 'Codex').waitFor();
    expect(await ui.row('Codex').count()).toBe(0);
    await ui.press('Back to the list');
    await ui.page.getByRole('listbox').and(ui.page.locator(':focus')).waitFor();
  });

  test('two switches flipped before the first is answered both count', async () => {
    await ui.go('Settings', 'Notifications');
    const release = await hold('settings.update');
    await ui.named('switch', 'New output').click();
    await ui.named('switch', 'Reminder').click();
    await release();
    await expect.poll(async () => (await box.invoke('settings.get')).mutedEvents).toEqual(['output', 'reminder']);
  });

  test('a failure is shown even if its dialog has been closed meanwhile', async () => {
    await ui.go('Processes');
    await ui.press('New job');
    await ui.fill('Command', 'node -v');
    await ui.fill('Folder', `${box.project}-missing`);
    const release = await hold('jobs.start');
    await ui.press('Start', ui.dialog);
    await ui.submit('Cancel');
    await release();
    await ui.see('-missing', ui.page.getByRole('alert'));
  });

  test('a form names its wrong field, and withdraws the request that it waits on when cancelled', async ({
    onTestFinished,
  }) => {
    await box.invoke('settings.update', { commands: 'ask' });
    onTestFinished(() => box.invoke('settings.update', { commands: 'host' }, { terminal: true }));
    await ui.go('Processes');
    await ui.press('New job');
    await ui.fill('Command', 'node -v');
    await ui.fill('Folder', box.project);
    await ui.fill('Stop after (minutes)', '9999999');
    await ui.press('Start', ui.dialog);
    await ui.see('Stop after (minutes): must be at most 527,040', ui.dialog);
    await ui.fill('Stop after (minutes)', '');
    await ui.press('Start', ui.dialog);
    await ui.see(/mio approvals approve cmd_/, ui.dialog);
    await ui.submit('Cancel');
    await expect.poll(async () => (await box.invoke('audit.list')).entries[0].decision).toBe('rejected');
  });

  test("editing a note's text keeps its other fields, as they are by then", async () => {
    const id = await openNewNote('Reports run at noon.', { paths: ['data/a,b.csv'] });
    await ui.press('Edit');
    await box.invoke('memory.edit', { ids: [id], addTags: ['cron'] });
    await ui.fill('Note', 'Reports run at night.');
    await ui.submit('Save');
    expect(await noteOf(id)).toMatchObject({
      content: 'Reports run at night.',
      tags: ['cron'],
      paths: ['data/a,b.csv'],
    });
  });

  test('renaming a watch keeps a pattern that is shown redacted, and what an agent changed meanwhile', async () => {
    const line = `issued ghp_${'a1B2c3'.repeat(6)}`;
    const path = box.write('issuer.log', '');
    const { id, ok } = await box.invoke('watches.file', { name: 'Issuer', path, ok: line });
    expect(ok).not.toBe(line);
    await ui.go('Processes');
    await ui.row('Issuer').click();
    await ui.page.keyboard.press('e');
    await ui.fill('Name', 'Token issuer');
    await box.invoke('watches.update', { id, fail: 'revoked' });
    await ui.submit('Save');
    box.write(path, `${line}\n`);
    await expect
      .poll(() => box.invoke('watches.inspect', { id }))
      .toMatchObject({ name: 'Token issuer', fail: 'revoked', taskState: 'succeeded' });
  });

  test('the palette opens a record over a search that finds nothing, and over marked rows', async () => {
    async function openFromPalette(text) {
      await ui.page.keyboard.press('ControlOrMeta+k');
      await ui.dialog.getByRole('textbox').fill(text);
      await ui.page.getByRole('menuitem', { name: text }).click();
      await ui.see(text, ui.details);
    }
    for (const content of ['Kestrels hover.', 'Otters float.']) await box.invoke('memory.record', { content });
    await openNewNote('Voles dig.');
    await ui.page.keyboard.press('Shift+ArrowDown');
    await ui.see('2 records selected');
    await openFromPalette('Kestrels');
    await ui.page.getByRole('searchbox').fill('qqqzzz');
    await ui.see('No matches');
    await openFromPalette('Otters');
    await ui.press('Clear filters');
  });

  test('the keyboard keeps its place, is followed by a screen reader, and confirms a question', async () => {
    await box.invoke('memory.record', { content: 'Herons wade.' });
    const id = await openNewNote('Swifts never land.');
    await ui.named('button', 'Pin').press('Enter');
    await ui.named('button', 'Unpin').and(ui.page.locator(':focus:not([data-busy])')).press('Enter');
    await ui.named('button', 'Pin').waitFor();

    const search = ui.page.getByRole('searchbox');
    const activeRow = () => search.evaluate((input) => input.ariaActiveDescendantElement?.textContent);
    await search.press('ArrowDown');
    await expect.poll(activeRow).toContain('Herons wade.');
    await ui.see('Herons wade.', ui.details);

    await ui.row('Swifts never land.').click();
    await ui.see('Swifts never land.', ui.details);
    await ui.page.keyboard.press('Backspace');
    await ui.page.getByRole('alertdialog', { description: /erases the text/ }).waitFor();
    await ui.page.keyboard.press('ControlOrMeta+Enter');
    await ui.dialog.waitFor({ state: 'detached' });
    await expect(noteOf(id)).rejects.toMatchObject({ code: 'not_found' });
  });
});
