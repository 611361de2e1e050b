import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { install, sample, storedTurns } from '../memory/observer/samples.ts';
import { canRunDesktop, launchApp } from '../support/desktop.ts';
import { hasModel, mirror } from '../support/model.ts';
import { createSandbox } from '../support/sandbox.ts';
import { REFUNDS, ROUNDING } from './demo-stories.ts';
import { writeSession } from './demo-transcripts.ts';
import { drive } from './pages-support.ts';

describe.runIf(canRunDesktop('The first run'))('the first run', () => {
  let box: ReturnType<typeof createSandbox>;
  let ui: ReturnType<typeof drive>;
  let hub: Awaited<ReturnType<typeof mirror>>;
  let geminiSettings: string;
  const rest = Promise.withResolvers();

  async function failThenStall(response, bytes, count) {
    if (count === 1) return response.writeHead(503).end();
    const half = bytes.length >> 1;
    response.write(bytes.subarray(0, half));
    await rest.promise;
    response.end(bytes.subarray(half));
  }

  beforeAll(async () => {
    box = createSandbox();
    writeSession(box, { host: 'claude-code', turns: REFUNDS });
    writeSession(box, { host: 'codex', turns: ROUNDING });
    geminiSettings = box.write('.gemini/settings.json', '{}\n');
    install(box, sample('gemini', 'success.jsonl'));
    hub = await mirror(box, failThenStall);
    ui = drive(await (await launchApp(box, { env: hub.caller.env })).window());
    await ui.page.emulateMedia({ reducedMotion: 'reduce' });
  });
  afterEach(() => expect(ui.problems.splice(0)).toEqual([]));
  afterAll(() => box.dispose());

  test.runIf(hasModel('The model in the window'))(
    'offers the model with its size, and shows a failure and the progress',
    async () => {
      const offer = ui.page.getByRole('button', { name: /^Download \(2\d.* MB\)$/ });

      await offer.waitFor();
      expect(hub.starts).toEqual([]);
      await offer.click();
      await ui.see('the server answered 503');
      await offer.click();
      const bar = ui.named('progressbar', 'Downloading the model…');
      await expect.poll(async () => Number(await bar.getAttribute('value'))).toBeGreaterThan(0.4);
      rest.resolve();
      await ui.see('Ready');

      await ui.page.evaluate("location.hash = '#/settings/privacy'");
      await ui.press('Remove: Find by meaning');
      await offer.waitFor();
      await ui.page.goBack();
    },
  );

  test('reads nothing until one button connects the chosen hosts, and leaves the others alone', async () => {
    await ui.see('Nothing is read until you have chosen.');
    await ui.see(/^Changes \d files?$/);
    await ui.expectAccessible();
    await ui.named('switch', 'Gemini CLI').click();
    expect(await storedTurns(box)).toEqual([]);
    await ui.press('Connect and read 2 agents');
    await ui.see('3 turns from 2 transcripts');
    await ui.page.getByRole('button', { name: /^Connect and read/ }).waitFor({ state: 'detached' });
    await ui.press('See what Mio learned');
    await ui.see('Add partial refunds', ui.named('region', 'Where you left off'));
    await ui.see('does not exist', ui.named('region', 'Errors that were solved before'));
    await ui.press('Open Mio');

    await ui.see('Add partial refunds', ui.named('region', 'Recap'));
    const { hosts } = await box.invoke('hosts.list');
    expect(hosts.filter(({ installed }) => installed).map(({ host }) => host)).toEqual(['claude-code', 'codex']);
    expect(readFileSync(geminiSettings, 'utf8')).toBe('{}\n');
    expect((await box.invoke('settings.get')).onboarded).toBe(true);

    await ui.go('Settings', 'Privacy');
    const learn = ui.named('checkbox', 'Learn', ui.named('group', 'Codex'));
    await learn.click();
    await ui.see('Delete 1 turn from 1 session?', ui.dialog);
    await ui.expectAccessible();
    await ui.submit('Delete');
    expect((await storedTurns(box)).map(({ host }) => host)).toEqual(['claude-code', 'claude-code']);
    await learn.click();
    await ui.submit('Read it');
    await expect.poll(() => storedTurns(box)).toHaveLength(3);
  });
});
