import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeSession, storedTurns } from '../memory/observer/samples.ts';
import { canRunDesktop, launchApp } from '../support/desktop.ts';
import { sandbox } from '../support/sandbox.ts';
import { canMakeNamespaces, isInNamespace, runInNamespace } from './namespace.ts';
import { dashboardOf, hook } from './support.ts';

const LOOPBACK = /"(127\.0\.0\.1|::1)"/;
const NAME_LOOKUP = /htons\(53\)|systemd\/resolve/;

if (isInNamespace) {
  test('every kind of process does its work', async () => {
    const box = sandbox();
    const session = claudeSession(box);
    session.write(session.turn('Fix the checkout'));
    await box.invoke('settings.update', { onboarded: true });
    await box.json(['install', 'claude-code']);
    const { window } = await launchApp(box);
    const { call } = await box.mcp();
    await call('memory_record', { content: 'The logo is ![logo](https://shop.invalid/logo.png)' });
    await call('monitor_start', { command: 'echo built; exit 1', match: 'built' });
    await hook(box, 'SessionStart');
    await box.run(['doctor']);
    expect((await (await dashboardOf(box)).call('memory.search', '{}')).ok).toBe(true);
    await expect.poll(() => storedTurns(box)).toHaveLength(1);

    const page = await window();
    const links = page.getByRole('navigation').first().getByRole('link');
    await links.first().waitFor();
    for (const link of await links.all()) await link.click();
    await links.filter({ hasText: 'Memory' }).click();
    await page.getByRole('tab', { name: 'Browse' }).click();
    await page.getByText('The logo is').first().click();
    // Typing is what makes Chromium fetch a spelling dictionary.
    await page.getByRole('searchbox').first().pressSequentially('chekout');
  });
} else {
  test.runIf(canMakeNamespaces('The network', 'strace') && canRunDesktop('The network'))(
    'no process, the app included, tries an outside address or looks up a name',
    async () => {
      const trace = join(sandbox().home, 'trace');
      const calls = 'trace=bind,connect,sendto,sendmsg,sendmmsg';
      await runInNamespace(import.meta.filename, ['strace', '-fqq', '--seccomp-bpf', '-s0', '-e', calls, '-o', trace]);
      const lines = readFileSync(trace, 'utf8').split('\n');
      const addressed = lines.filter((line) => /sa_family=AF_INET/.test(line));
      // The dashboard's own traffic shows that the trace sees connections.
      expect(addressed.filter((line) => line.includes('connect('))).not.toEqual([]);
      expect(addressed.filter((line) => !LOOPBACK.test(line))).toEqual([]);
      expect(lines.filter((line) => NAME_LOOKUP.test(line))).toEqual([]);
    },
    300_000,
  );
}
