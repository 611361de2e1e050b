// Makes the README's picture from the built app in real Electron. Usage: node test/desktop/screenshot.ts
import { join } from 'node:path';
import { canRunDesktop, launchApp } from '../support/desktop.ts';
import { createSandbox, ROOT } from '../support/sandbox.ts';
import { addDemoData } from './demo-data.ts';

if (!canRunDesktop('The screenshot')) process.exit(1);

const box = createSandbox();
try {
  await addDemoData(box);
  await box.invoke('settings.update', { theme: 'light', language: 'en' });
  const { app, window } = await launchApp(box, { size: '2560x1800', args: ['--force-device-scale-factor=2'] });
  const page = await window();
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(1120, 864));
  await page.getByText(/^localhost:\d+$/).waitFor();
  await page.getByRole('region', { name: 'Recap' }).waitFor();
  await page.getByRole('button', { name: 'Observing' }).waitFor();
  if ((await page.locator('body').innerText()).includes(box.home)) throw new Error('The page shows a local path.');
  await page.mouse.move(0, 0);
  const path = join(ROOT, 'docs', 'screenshot.png');
  await page.screenshot({ path });
  console.log(`Wrote ${path}`);
} finally {
  await box.dispose();
}
