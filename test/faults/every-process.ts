// Has every kind of Mio's processes do its work, for network.test.ts to trace.
import assert from 'node:assert/strict';
import { claudeSession, storedTurns } from '../memory/observer/samples.ts';
import { launchApp } from '../support/desktop.ts';
import { createSandbox } from '../support/sandbox.ts';
import { dashboardOf, hook, until } from './support.ts';

const box = createSandbox();
try {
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
  assert.equal((await (await dashboardOf(box)).call('memory.search', '{}')).ok, true);
  await until('the turn', async () => (await storedTurns(box)).length === 1);

  const page = await window();
  const links = page.getByRole('navigation').first().getByRole('link');
  await links.first().waitFor();
  for (const link of await links.all()) await link.click();
  await links.filter({ hasText: 'Memory' }).click();
  await page.getByRole('tab', { name: 'Browse' }).click();
  await page.getByText('The logo is').first().click();
  // Typing is what makes Chromium fetch a spelling dictionary.
  await page.getByRole('searchbox').first().pressSequentially('chekout');
} finally {
  await box.dispose();
}
