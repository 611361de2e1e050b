// The window in real Electron, on a large store.
import { setTimeout as sleep } from 'node:timers/promises';
import { ensureProject } from '../../core/base/projects/identity.ts';
import { addNote } from '../memory/recall/history.ts';
import { canRunDesktop, launchApp } from '../support/desktop.ts';
import { inSandbox, options, spread } from './measure.ts';
import { addHistory } from './recall-support.ts';

const OPENINGS = 5;
const QUERIES = ['parse config file', 'typescript error', 'stream timeout', 'install options', 'test the browser'];
const KEYSTROKE_GAP_MS = 120;
const LINES_A_SECOND = 50_000;
const WATCH_MS = 8000;

const printer = (rate) => `
const start = Date.now();
let n = 0;
setInterval(() => {
  let text = '';
  for (const due = ((Date.now() - start) * ${rate}) / 1000; n < due; n++) {
    text += '\\x1b[32mok\\x1b[0m request ' + n + (n % 5000 ? ' served' : ' ERROR') + ' in 12 ms\\n';
  }
  process.stdout.write(text);
}, 20);`;

function fill(box, records) {
  const notes = Math.floor(records / 10);
  addHistory(box, records - notes, 1);
  const project_id = ensureProject(box.mio, box.project).id;
  const texts = box.mio.store.all('SELECT answer FROM turns LIMIT ?', notes);
  box.mio.store.write('memory', () => texts.map(({ answer }) => addNote(box, { project_id, content: answer })));
}

/** Runs in each new page, and notes when the frame with its first row of data has been drawn. */
function noteFirstRow() {
  window.usableAt = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector('.list-row, a[href^="#/sessions/"]')) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
    });
    observer.observe(document, { childList: true, subtree: true });
  });
}

async function openAgain({ app, window }) {
  await Promise.all([
    (await window()).waitForEvent('close'),
    app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close()),
  ]);
  await sleep(500);
  const askedAt = await app.evaluate(({ app }) => [Date.now(), app.emit('activate')][0]);
  const page = await window();
  await page.waitForURL(/^mio:/);
  const usableAt = await page.evaluate('window.usableAt');
  return usableAt - askedAt;
}

/** Runs in Electron's main process. */
async function openEmptyWindow({ BrowserWindow }) {
  const start = Date.now();
  const empty = new BrowserWindow({ width: 1120, height: 740 });
  await empty.loadURL('about:blank');
  const took = Date.now() - start;
  empty.destroy();
  return took;
}

async function repeated(work) {
  const times = [];
  for (let run = 0; run < OPENINGS; run++) times.push(await work());
  return spread(times);
}

async function measureOpening(desktop) {
  for (const route of ['overview', 'sessions', 'memory/browse']) {
    await (await desktop.window()).evaluate(`location.hash = '#/${route}'`);
    console.log(
      `  open on ${route}, until its rows are drawn (target 1000 ms): ${await repeated(() => openAgain(desktop))}`,
    );
  }
  console.log(`    baseline, an empty Electron window: ${await repeated(() => desktop.app.evaluate(openEmptyWindow))}`);
}

/** Runs in the page: from the next key going down to the frame after `selector` matches again. */
function armKeyTimer(selector) {
  const matchedBefore = Boolean(document.querySelector(selector));
  window.keyTime = new Promise((resolve) => {
    const start = ({ timeStamp }) => {
      const observer = new MutationObserver(check);
      function check() {
        if (!document.querySelector(selector)) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
      }
      observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ['aria-busy'] });
      // The page's own listener comes first, and may have drawn already.
      if (!matchedBefore) check();
    };
    addEventListener('keydown', start, { once: true, capture: true });
  });
}

async function timeKey(page, key, selector) {
  await page.evaluate(armKeyTimer, selector);
  await page.keyboard.press(key);
  return page.evaluate('window.keyTime');
}

async function measureTyping(box, page) {
  const [shown, bare] = [[], []];
  for (const query of QUERIES) {
    await page.getByRole('searchbox').fill('');
    await sleep(500);
    for (const key of query) {
      shown.push(await timeKey(page, key, '[aria-busy=false]'));
      await sleep(KEYSTROKE_GAP_MS);
    }
    for (let length = 1; length <= query.length; length++) {
      const start = performance.now();
      await box.invoke('memory.search', {
        query: query.slice(0, length),
        all: true,
        prefix: true,
        highlight: true,
        limit: 20,
      });
      bare.push(performance.now() - start);
    }
  }
  console.log(`  keystroke to results drawn, ${shown.length} keys (target 100 ms): ${spread(shown)}`);
  console.log(`    baseline, the same searches with no window: ${spread(bare)}`);
}

/** Runs in the page. */
async function frameGaps(duration) {
  const times = [];
  while (times.length < 2 || times.at(-1) - times[0] < duration) times.push(await new Promise(requestAnimationFrame));
  return times.slice(1).map((time, index) => time - times[index]);
}

async function measureLog(box, page, rate) {
  const { id } = await box.invoke('jobs.start', { argv: [process.execPath, '-e', printer(rate)], match: 'ERROR' });
  await page.evaluate(`location.hash = '#/processes/${id}'`);
  const lastLine = async () => Number(await page.locator('.log-line[data-line]').last().getAttribute('data-line'));
  const [first, start] = [await lastLine(), performance.now()];
  const gaps = await page.evaluate(frameGaps, WATCH_MS);
  const followed = ((await lastLine()) - first) / ((performance.now() - start) / 1000);
  const keys = [];
  for (let run = 0; run < 10; run++) {
    await page.keyboard.down('ControlOrMeta');
    keys.push(await timeKey(page, 'k', '[role=dialog]'));
    await page.keyboard.up('ControlOrMeta');
    await page.keyboard.press('Escape');
    await sleep(300);
  }
  await box.invoke('jobs.stop', { id });
  console.log(
    `  a log growing by ${rate.toLocaleString('en')} lines a second, followed at ${Math.round(followed).toLocaleString('en')}`,
  );
  console.log(`    between frames: ${spread(gaps)}`);
  console.log(`    shortcut to palette drawn: ${spread(keys)}`);
}

if (canRunDesktop('The window benchmark')) {
  await inSandbox(async (box) => {
    fill(box, Number(options.records));
    await box.invoke('settings.update', { onboarded: true, mutedEvents: ['match', 'exit'] });
    const desktop = await launchApp(box);
    await (await desktop.window()).locator('a[href^="#/sessions/"]').first().waitFor({ timeout: 120_000 });
    await desktop.app.context().addInitScript(noteFirstRow);
    console.log(`  ${Number(options.records).toLocaleString('en')} records`);
    await measureOpening(desktop);
    const page = await desktop.window();
    await measureTyping(box, page);
    for (const rate of [10, LINES_A_SECOND]) await measureLog(box, page, rate);
  });
}
