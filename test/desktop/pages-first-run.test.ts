import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { install, sample, storedTurns } from '../memory/observer/samples.ts';
import { canRunDesktop, launchApp } from '../support/desktop.ts';
import { sandbox } from '../support/sandbox.ts';
import { REFUNDS, ROUNDING } from './demo-stories.ts';
import { writeSession } from './demo-transcripts.ts';
import { drive } from './pages-support.ts';

describe.runIf(canRunDesktop('The first run'))('the first run', () => {
  test('reads nothing until one button connects the chosen hosts, and leaves the others alone', async () => {
    const box = sandbox();
    writeSession(box, { host: 'claude-code', turns: REFUNDS });
    writeSession(box, { host: 'codex', turns: ROUNDING });
    const geminiSettings = box.write('.gemini/settings.json', '{}\n');
    install(box, sample('gemini', 'success.jsonl'));
    const ui = drive(await (await launchApp(box)).window());
    await ui.page.emulateMedia({ reducedMotion: 'reduce' });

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
    expect(ui.problems).toEqual([]);
  });
});
