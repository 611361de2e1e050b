import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { canRunDesktop, launchApp } from '../support/desktop.ts';
import { sandbox } from '../support/sandbox.ts';
import { REFUNDS, ROUNDING } from './demo-stories.ts';
import { writeSession } from './demo-transcripts.ts';
import { drive } from './pages-support.ts';

describe.runIf(canRunDesktop('The first run'))('the first run', () => {
  test('shows the history, connects the chosen hosts with one button, and leaves the others alone', async () => {
    const box = sandbox();
    writeSession(box, { host: 'claude-code', turns: REFUNDS });
    writeSession(box, { host: 'codex', turns: ROUNDING });
    const geminiSettings = box.write('.gemini/settings.json', '{}\n');
    const ui = drive(await (await launchApp(box)).window());
    await ui.page.emulateMedia({ reducedMotion: 'reduce' });

    await ui.see('3 turns from 2 transcripts');
    await ui.see(/^Changes \d files?$/);
    await ui.expectAccessible();
    await ui.named('switch', 'Gemini CLI').click();
    await ui.press('Connect 2 agents');
    await ui.press('Open Mio');

    await ui.see('Add partial refunds', ui.named('region', 'Recent sessions'));
    const { hosts } = await box.invoke('hosts.list');
    expect(hosts.filter(({ installed }) => installed).map(({ host }) => host)).toEqual(['claude-code', 'codex']);
    expect(readFileSync(geminiSettings, 'utf8')).toBe('{}\n');
    expect((await box.invoke('settings.get')).onboarded).toBe(true);
    expect(ui.problems).toEqual([]);
  });
});
