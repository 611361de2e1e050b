import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { rules, said } from '../memory/rules/support.ts';
import { canRunDesktop, launchApp } from '../support/desktop.ts';
import { createSandbox, isAlive } from '../support/sandbox.ts';
import { addDemoData } from './demo-data.ts';
import { writeSession } from './demo-transcripts.ts';
import { drive, HOSTILE } from './pages-support.ts';

describe.runIf(canRunDesktop('The pages in Electron'))('the pages in Electron', () => {
  let box: ReturnType<typeof createSandbox>;
  let demo: Awaited<ReturnType<typeof addDemoData>>;
  let ui: ReturnType<typeof drive>;
  let desktop: Awaited<ReturnType<typeof launchApp>>;

  const search = async (query, more = {}) => (await box.invoke('memory.search', { query, all: true, ...more })).results;
  const selectedRow = () => ui.page.getByRole('option', { selected: true }).and(ui.page.locator('div'));

  beforeAll(async () => {
    box = createSandbox();
    demo = await addDemoData(box);
    desktop = await launchApp(box);
    ui = drive(await desktop.window());
    await ui.page.emulateMedia({ reducedMotion: 'reduce' });
  }, 180_000);
  afterEach(async () => {
    if (await ui.dialog.count()) await ui.press('Cancel', ui.dialog);
    expect(ui.problems.splice(0)).toEqual([]);
  });
  afterAll(() => box.dispose());

  test('Overview shows who is doing what, and an episode can be resolved', async () => {
    await ui.see('Claude Code is waiting for you');
    await ui.see('2 sessions are editing src/billing/refunds.ts');
    await ui.see(/^localhost:\d+$/, ui.named('region', 'shop-api'));
    await ui.expectAccessible();
    await ui.press('Resolve End-to-end tests');
    await ui.named('link', 'End-to-end tests').waitFor({ state: 'detached' });
    await ui.press('Undo');
    await ui.press('Resolve End-to-end tests');
    await ui.named('link', 'End-to-end tests').waitFor({ state: 'detached' });
    expect((await box.invoke('episodes.list', { all: true, sourceId: demo.suite.id })).episodes).toEqual([]);
  });

  test('Inbox keeps each notification, and leads to its job', async () => {
    await ui.go('Inbox');
    await ui.row('End-to-end tests').click();
    await ui.see('exited with code 1', ui.details);
    await ui.expectAccessible();
    const unread = async () => (await box.invoke('events.list', { all: true })).unread;
    await ui.press('Mark all read');
    await expect.poll(unread).toBe(0);
    await ui.press('Undo', ui.page.locator('.toast', { hasText: 'as read' }));
    await expect.poll(unread).toBeGreaterThan(0);
    await ui.press('Open');
    await ui.see('1 failed, 41 passed', ui.page.getByRole('log'));
  });

  test('Memory opens on what was learned, and a proposal takes one key', async () => {
    await said(box, 'Always sign tags', 'I prefer table-driven tests', 'we use luxon for dates');
    await ui.go('Memory');
    await ui.row('Always sign tags').click();
    await ui.see('You said', ui.details);
    await ui.row('luxon').click();
    await ui.see('Proposed rule', ui.details);
    await ui.expectAccessible();
    await ui.page.keyboard.press('y');
    await ui.see('table-driven', ui.details);
    await ui.page.keyboard.press('d');
    await ui.row('table-driven').waitFor({ state: 'detached' });
    expect(await rules(box)).toEqual(['We use luxon for dates', 'Always sign tags']);

    await ui.row('Always sign tags').click();
    await ui.see('Always sign tags', ui.details);
    await ui.choose('Add to AGENTS.md or CLAUDE.md…');
    await ui.see('Always sign tags', ui.dialog);
    await ui.submit('Add');
    expect(readFileSync(join(box.project, 'AGENTS.md'), 'utf8')).toContain('- Always sign tags');
    await ui.press('Learn from history…');
    await ui.see(/To send: \d+ messages, about [\d,]+ tokens/, ui.dialog);
  });

  test("a note's page names its machine, and offers the edit that lost", async () => {
    const { id } = await box.invoke('memory.record', { content: 'The queue is on port 5672' });
    const rivals = JSON.stringify([{ text: 'The queue is on port 5673', edit: '1.0123456789ab' }]);
    box.mio.store.write('memory', () =>
      box.mio.store.run("UPDATE notes SET machine = 'attic', rivals = ? WHERE id = ?", rivals, id),
    );
    await ui.go('Memory', 'Browse');
    await ui.row('The queue is on port 5672').click();
    await ui.see('attic', ui.details);
    await ui.expectAccessible();
    await ui.press('Keep this: The queue is on port 5673');
    await expect.poll(async () => (await box.invoke('memory.get', { id })).note.content).toMatch(/5673/);
  });

  test('Memory searches as you type, and a new record never moves the selection', async () => {
    await ui.go('Memory');
    await ui.page.getByRole('listbox', { name: 'Learned' }).press('ControlOrMeta+f');
    await ui.page.getByRole('searchbox').waitFor();
    await ui.page.keyboard.type('idempot');
    await ui.page.locator('mark', { hasText: 'idempotent' }).waitFor();
    await ui.see('src/billing/webhooks.ts', ui.details);
    await ui.expectAccessible();

    await ui.page.getByRole('searchbox').fill('qqqzzz');
    await ui.press('Clear filters');
    await ui.row('Money is stored').click();
    await box.invoke('memory.record', { content: 'Feature flags live in config/flags.json.' });
    await ui.row('Feature flags').waitFor();
    expect(await selectedRow().innerText()).toContain('Money is stored');
  });

  test('Memory adds, edits, pins, supersedes, moves, archives with Undo and forgets a note', async () => {
    await ui.go('Memory', 'Browse');
    await ui.press('New note');
    await ui.fill('Note', 'Zeppelin builds run on Tuesdays.');
    await ui.fill('Files', 'ci/*.{yml,sh}, Makefile');
    await ui.fill('Cues', 'no airship, again\n\nbuild is late');
    await ui.expectAccessible();
    await ui.submit('Save');
    await ui.see('Tuesdays', ui.details);
    await ui.press('Edit');
    await ui.fill('Tags', 'ci, release');
    await ui.submit('Save');
    await ui.press('Pin');
    await ui.named('button', 'Unpin').waitFor();
    await ui.choose('Move…');
    await ui.dialog.getByRole('combobox').selectOption({ label: 'storefront' });
    await ui.submit('Move');
    const [note] = await search('zeppelin');
    expect(note).toMatchObject({
      pinned: true,
      project: 'storefront',
      tags: ['ci', 'release'],
      paths: ['ci/*.{yml,sh}', 'Makefile'],
    });

    await ui.see('storefront', ui.details);
    await ui.choose('Supersede…');
    await ui.fill('Note', 'Zeppelin builds moved to every night.');
    await ui.submit('Save');
    await ui.see('every night', ui.details);
    const [successor] = await search('zeppelin night');
    expect((await box.invoke('memory.get', { id: note.id })).note).toMatchObject({
      supersededBy: successor.id,
      cues: ['no airship, again', 'build is late'],
    });

    await ui.row('every night').waitFor();
    await ui.press('Archive');
    await ui.row('every night').waitFor({ state: 'detached' });
    // An earlier test's message may still offer its own Undo.
    await ui.press('Undo', ui.page.locator('.toast', { hasText: 'Archived' }));
    await ui.row('every night').click();
    await ui.see('every night', ui.details);
    await ui.choose('Forget…');
    await ui.submit('Forget');
    await expect(box.invoke('memory.get', { id: successor.id })).rejects.toMatchObject({ code: 'not_found' });
  });

  test('Memory acts on many notes at once, and merges duplicates', async () => {
    await ui.go('Memory', 'Browse');
    await ui.row('Refund webhooks must').click();
    await ui.page.keyboard.press('Shift+ArrowDown');
    await ui.see('2 records selected');
    await ui.page.keyboard.press('t');
    await ui.fill('Tags', 'reviewed');
    await ui.submit('Add');
    expect(await search('', { tags: ['reviewed'] })).toHaveLength(2);

    await ui.named('tab', 'Duplicates').click();
    await ui.press('Keep this one');
    await ui.see('No duplicates');
    expect(await search('migrate', { types: ['note'] })).toHaveLength(1);
  });

  test('Memory asks about an older note that holds a secret', async () => {
    const { id } = await box.invoke('memory.record', { content: 'Older', scope: 'global' });
    const { store } = box.mio;
    store.write('memory', () => {
      store.run("UPDATE notes SET content = 'Open the shop with mysql -pjw7rt3yh9' WHERE id = ?", id);
      store.run('INSERT INTO notes_to_review VALUES (?)', id);
    });
    await ui.go('Memory', 'Browse');
    await ui.press('Secrets in notes');
    await ui.see('Open the shop with mysql -p[redacted]', ui.dialog);
    await ui.expectAccessible();
    await ui.press('Redact', ui.dialog);
    await ui.dialog.waitFor({ state: 'detached' });
    expect((await box.invoke('memory.get', { id })).note.content).toBe('Open the shop with mysql -p[redacted]');
  });

  test('Memory shares a note, and trusts the repository', async () => {
    const { id } = await box.invoke('memory.record', { content: 'Quokka builds need the lockfile.' });
    box.write(join(box.project, '.mio/notes/team.md'), HOSTILE);
    const repository = async () => (await box.invoke('share.status')).repositories[0];
    await ui.go('Memory', 'Browse');
    await ui.row('Quokka builds').click();
    await ui.see('Quokka builds', ui.details);
    await ui.choose('Share with the team', ui.details);
    await ui.submit('Share');
    await ui.press('Review team notes');
    await ui.see('team.md', ui.dialog);
    await ui.expectAccessible();
    await ui.press('Trust', ui.dialog);
    await ui.see('Stop trusting', ui.dialog);
    await ui.page.keyboard.press('Escape');
    expect(await repository()).toMatchObject({ trusted: true, notes: [{ id }, { content: HOSTILE }] });
  });

  test('Memory loads more as the list is walked to its end', async () => {
    const oldest = (await search('', { limit: 500 })).at(-1);
    await ui.go('Memory', 'Browse');
    await ui.page.getByRole('listbox').press('End');
    await expect
      .poll(
        async () => {
          await ui.page.keyboard.press('End');
          return ui.page.url();
        },
        { interval: 400 },
      )
      .toContain(oldest.id);
  });

  test('Sessions shows what happened and what Mio added, and hands the work off', async () => {
    await ui.go('Sessions');
    await ui.row('Add partial refunds').click();
    for (const text of [
      'relation "refund_requests" does not exist',
      'src/routes/orders.ts',
      'Checks passed',
      /^Mio briefed/,
    ]) {
      await ui.see(text, ui.details);
    }
    await ui.expectAccessible();
    await ui.press('Continue');
    await ui.see(`claude --resume ${demo.sessions.refunds}`, ui.dialog.locator('pre'));
    await ui.expectAccessible();
    await ui.submit('Copy command');
    await ui.press('Hand off');
    await ui.fill('Where things stand', 'Only the changelog is left.');
    await ui.see('Only the changelog is left.', ui.dialog.locator('pre'));
    await ui.submit('Hand off');
    expect((await box.invoke('handoffs.list')).handoffs).toMatchObject([
      { toHost: 'codex', fromSessionId: demo.sessions.refunds },
    ]);
    await ui.see('Handed off to Codex', ui.details);
    await ui.press('Take back', ui.details);
    await ui.submit('Take back');
    expect((await box.invoke('handoffs.list')).handoffs).toEqual([]);
  });

  test('Processes starts a job from a form that tries its pattern, then follows, searches and stops it', async () => {
    box.write(
      'shop-api/count.js',
      "for (let n = 1; n <= 900; n++) console.log('step', n);\nconsole.log('\\x1b[31mWARN\\x1b[0m low disk');\nsetInterval(() => {}, 1000);",
    );
    await ui.go('Processes');
    await ui.press('New job');
    await ui.fill('Command', 'node count.js');
    await ui.fill('Folder', box.project);
    await ui.fill('Name', 'Counter');
    await ui.fill('Alert on lines matching', 'WARN(');
    await ui.dialog.locator('[aria-invalid=true]').waitFor();
    await ui.fill('Alert on lines matching', 'WARN');
    await ui.fill('Try it on sample output', 'fine\nWARN slow');
    await ui.see('1 of 2 lines match');
    await ui.submit('Start');

    const log = ui.page.getByRole('log');
    await ui.see('WARN', log.locator('[data-matched] .ansi-ink'));
    await ui.expectAccessible();
    await ui.press('Show earlier lines');
    await ui.see(/^step 300$/, log);
    await ui.page.getByRole('searchbox').fill('step 77');
    await expect.poll(() => log.locator('mark').count()).toBe(11);
    await ui.see('11 found');
    await ui.press('step 77', log);
    await ui.see(/^step 77$/, log.locator('[aria-current]'));
    await ui.see(/^step 78$/, log);

    const { pid } = await box.invoke('jobs.get', { id: 'Counter' });
    await ui.press('Stop');
    await ui.named('button', 'Run again').waitFor();
    expect(isAlive(pid)).toBe(false);
    expect(await selectedRow().innerText()).toContain('Counter');
  });

  test('Processes shows a stack as one thing, to stop and start', async () => {
    const process = "{command: 'node -e \"console.log(1); setInterval(() => {}, 1000)\"', ready: {line: '1'}}";
    box.write('storefront/mio.yaml', `processes:\n  catalog: ${process}\n  mailer: ${process}\n`);
    await box.invoke('stacks.up', { cwd: join(box.home, 'storefront') });
    await ui.go('Processes');
    await ui.row('2 of 2 processes running').click();
    expect(await ui.row('mailer').count()).toBe(0);
    await ui.expectAccessible();
    await ui.named('link', 'mailer').click();
    await ui.named('link', 'Show its stack').click();
    await ui.press('Stop');
    await ui.see('0 of 2 processes running');
    await ui.press('Start', ui.details);
    await ui.see('2 of 2 processes running');
    // They run before they are ready, which the start still waits for.
    await ui.details.locator('[data-busy]').waitFor({ state: 'detached' });
    await ui.press('Stop');
    await ui.see('0 of 2 processes running');
  });

  test('Processes shows a terminal in its colours, types into it and answers its question', async () => {
    const command = `printf '\\033[38;2;250;160;60mName\\033[0m? '; read a; printf "Hello $a. Go on? [y/N] "; read b; exit 7`;
    const { id } = await box.invoke('jobs.start', { command, name: 'Greeter', tty: true });
    await ui.go('Processes');
    await ui.row('Greeter').click();
    const terminal = ui.named('region', 'Terminal');
    const colour = () => terminal.getByText('Name').evaluate((word) => getComputedStyle(word).color);
    await expect.poll(colour).toBe('rgb(250, 160, 60)');
    await terminal.click();
    await ui.page.keyboard.type('Bob');
    await ui.page.keyboard.press('Control+w');
    await ui.page.keyboard.type('Ada\n');
    await ui.see('Hello Ada', terminal);
    await expect.poll(async () => (await box.invoke('jobs.get', { id })).question).toContain('Go on?');
    await ui.named('button', 'Answer').waitFor();
    await ui.expectAccessible();
    await ui.press('Answer');
    await ui.submit('Send');
    expect(await box.invoke('jobs.wait', { id })).toMatchObject({ exitCode: 7 });
  });

  test('Processes starts a watch, edits it and shows its verdict', async () => {
    await ui.go('Processes');
    await ui.press('New watch');
    await ui.fill('Name', 'Release');
    await ui.fill('File', demo.deployLog);
    await ui.fill('Succeeds on', 'never printed');
    await ui.submit('Start');
    await ui.see('never printed', ui.details);
    await ui.choose('Edit');
    await ui.fill('Succeeds on', 'Released');
    await ui.submit('Save');
    appendFileSync(demo.deployLog, 'Released 2.4.0\n');
    await ui.named('button', 'Resolve Release').waitFor();
    await ui.see('Succeeded', ui.details);
    await ui.expectAccessible();
    await ui.page.keyboard.press('Backspace');
    await ui.submit('Delete');
    await ui.row('Release').waitFor({ state: 'detached' });
  });

  test('Processes starts and stops a loop', async () => {
    await ui.go('Processes');
    await ui.page.locator('.page-bar').getByRole('button', { name: 'More actions' }).click();
    await ui.named('menuitem', 'New loop').click();
    await ui.dialog.getByRole('combobox').selectOption(demo.sessions.refunds);
    await ui.fill('Prompt', 'Look at the build queue');
    await ui.submit('Start');
    await ui.see('Look at the build queue', ui.details);
    await ui.press('Stop');
    await ui.named('button', 'Resume').waitFor();
    expect((await box.invoke('loops.list', { includeEnded: true })).loops).toMatchObject([
      { status: 'stopped', intervalSeconds: 600 },
    ]);
  });

  test("an agent's command waits for approval in the window", async () => {
    await ui.go('Settings', 'Commands');
    await ui.page.getByRole('radio', { name: /Ask me here too/ }).click();
    await ui.page.getByRole('radio', { name: /Ask me here too/, checked: true }).waitFor();
    const started = box.invoke('jobs.start', { command: 'echo \u202eapproved' }, { door: 'mcp', host: 'codex' });
    await ui.go('Overview');
    await ui.see('Codex asks to run a command');
    await ui.press('Review');
    await ui.see('echo \\u{202e}approved', ui.details);
    await ui.expectAccessible();
    await ui.press('Approve');
    expect(await started).toMatchObject({ host: 'codex', existing: false });

    const refused = box.invoke('jobs.start', { command: 'echo no' }, { door: 'mcp' }).catch(({ code }) => code);
    await ui.row('An agent asks').click();
    await ui.press('Reject');
    expect(await refused).toBe('denied');
    await ui.go('Inbox');
    await ui.row('echo no').click();
    await ui.see('The user rejected this command.', ui.details);
  });

  test('Hosts shows the diff before it installs, and Remove gives back the same bytes', async () => {
    const read = () => readFileSync(join(box.home, '.gemini/settings.json'), 'utf8');
    const before = read();
    await ui.go('Hosts');
    await ui.row('Gemini CLI').click();
    await ui.press('Install');
    await ui.see('"mcpServers"', ui.dialog);
    expect(read()).toBe(before);
    await ui.expectAccessible();
    await ui.press('Install', ui.dialog);
    await ui.submit('Close');
    expect(JSON.parse(read()).mcpServers).toHaveProperty('mio');
    await ui.page.locator('.list:focus').waitFor();
    await ui.expectAccessible();

    await ui.press('Remove');
    await ui.see('"mcpServers"', ui.dialog);
    await ui.press('Remove', ui.dialog);
    await ui.see('Removed Mio from Gemini CLI');
    expect(read()).toBe(before);
    if (await ui.dialog.count()) await ui.submit('Close');
  });

  test('Insights counts turns by agent, finds recurring errors, starts ideas and weighs a command', async () => {
    const { byHost } = await box.invoke('insights.stats', { all: true, period: '30d' });
    await ui.go('Insights');
    await ui
      .named(
        'cell',
        `${byHost.find(({ host }) => host === 'codex').turns}`,
        ui.page.getByRole('row', { name: /^Codex/ }),
      )
      .waitFor();
    await ui.expectAccessible();
    await ui.named('tab', 'Suggestions').click();
    await ui.see('ECONNREFUSED');
    await ui.named('tab', 'Sharing').click();
    await ui.see(/% of \d+ checks passed/, ui.named('region', 'Agents'));
    await ui.named('tab', 'Ideas').click();
    await ui.press('Start ideas');
    await ui.fill('Goal', 'Make refunds faster');
    await ui.submit('Start ideas');
    await ui.see('First principles');
    await ui.named('tab', 'Ask').click();
    await ui.named('textbox', 'Command').fill('git push --force origin main');
    await ui.see('High risk');
    await ui.expectAccessible();
  });

  test('Settings excludes a host, backs up, exports and runs the doctor', async () => {
    await ui.go('Settings', 'Privacy');
    await ui.named('checkbox', 'Give context', ui.named('group', 'Codex')).click();
    await expect.poll(async () => (await box.invoke('settings.get')).silentHosts).toEqual(['codex']);
    await ui.expectAccessible();

    await ui.named('tab', 'Data').click();
    await ui.press('Back up now');
    await ui.page
      .getByRole('button', { name: /^Restore / })
      .first()
      .waitFor();
    await ui.press('Export…');
    // Only the system's own dialog is stood in for.
    await desktop.app.evaluate(
      ({ dialog }, filePath) => {
        dialog.showSaveDialog = async () => ({ filePath });
      },
      join(box.home, 'notes.md'),
    );
    await ui.press('Choose…', ui.dialog);
    await expect.poll(() => ui.dialog.getByLabel('Full path').inputValue()).toBe(join(box.home, 'notes.md'));
    await ui.submit('Export');
    expect(readFileSync(join(box.home, 'notes.md'), 'utf8')).toContain('integer cents');

    await ui.named('tab', 'Doctor').click();
    await ui.see(/MCP server answers/);
    await ui.expectAccessible();
  });

  test('the palette and shortcuts reach pages, actions and memories without a mouse', async () => {
    const { keyboard } = ui.page;
    const run = async (text, item) => {
      await keyboard.press('ControlOrMeta+k');
      await ui.dialog.waitFor();
      await keyboard.type(text);
      await ui.page.locator('[role=menuitem][data-focused]', { hasText: item }).waitFor();
      await keyboard.press('Enter');
      await ui.dialog.waitFor({ state: 'detached' });
    };
    await run('payment sandbox', 'drops webhooks');
    await ui.see('nightly runs start at 03:00', ui.details);
    await run('pause mio', 'Pause Mio');
    await ui.named('button', 'Paused').waitFor();
    await run('resume mio', 'Resume Mio');
    await ui.named('button', 'Observing').waitFor();

    await keyboard.press('ControlOrMeta+6');
    await ui.named('heading', 'Claude Code').waitFor();
    await keyboard.press('ArrowDown');
    await ui.named('heading', 'Codex').waitFor();
  });

  test('text from notes, transcripts and logs stays text', async () => {
    await box.invoke('settings.update', { commands: 'host' }, { terminal: true });
    writeSession(box, {
      host: 'codex',
      minutesAgo: 0,
      turns: [
        { prompt: `Quoted: ${HOSTILE}`, steps: [{ run: HOSTILE, error: HOSTILE }], answer: `${HOSTILE} *parsed*` },
      ],
    });
    await box.invoke('memory.record', {
      content: `Quoted: ${HOSTILE} *parsed*\n\n${'> '.repeat(900)}deep`,
      tags: ['<b>tag</b>'],
    });
    await box.invoke('jobs.start', {
      name: 'Quoted: <b>bold</b>',
      argv: ['node', '-p', JSON.stringify(HOSTILE)],
      match: 'img',
    });
    for (const name of ['Memory', 'Sessions', 'Processes', 'Inbox']) {
      await ui.go(name, name === 'Memory' && 'Browse');
      await ui.row('Quoted:').click();
      await ui.see(/<b>bold<\/b>/, ui.details);
      if (name === 'Sessions') await ui.details.locator('em').waitFor();
      if (name === 'Processes') await ui.see('<img src=x', ui.page.getByRole('log'));
      await ui.expectInert();
    }
  });

  test('the language and the theme change at once', async () => {
    await ui.go('Settings');
    await ui.named('combobox', 'Theme').selectOption('dark');
    await ui.named('combobox', 'Language').selectOption('zh-CN');
    await ui.named('heading', '设置').waitFor();
    const look = '[document.documentElement.lang, getComputedStyle(document.body).backgroundColor]';
    expect(await ui.page.evaluate(look)).toEqual(['zh-CN', 'rgb(22, 24, 27)']);
    await ui.expectAccessible();
  });
});
