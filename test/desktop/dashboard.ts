import { chromium } from 'playwright-core';
import { findProgram, requires } from '../support/requires.ts';
import { drive } from './pages-support.ts';

// The headless shell draws the same pages for half the work.
const executablePath = findProgram('chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome');

/** For `describe.runIf`. */
export const canRunDashboard = (suite) => requires(suite, { chromium: executablePath });

export async function openDashboard(box, options = {}) {
  const { url } = await box.invoke('dashboard.start');
  const browser = await chromium.launch({ executablePath, env: box.env, args: ['--disable-gpu', '--disable-quic'] });
  box.onDispose(() => browser.close());
  const context = await browser.newContext({ reducedMotion: 'reduce', locale: 'en-US', ...options });
  const ui = drive(await context.newPage());
  await ui.page.goto(url);
  return ui;
}
