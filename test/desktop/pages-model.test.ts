import { describe, expect, test } from 'vitest';
import { canRunDesktop, launchApp } from '../support/desktop.ts';
import { hasModel, mirror } from '../support/model.ts';
import { sandbox } from '../support/sandbox.ts';
import { drive } from './pages-support.ts';

const SUITE = 'The model in the window';

describe.runIf(canRunDesktop(SUITE) && hasModel(SUITE))('the model', () => {
  test('the first run offers it with its size, and shows a failure and the progress', async () => {
    const box = sandbox();
    const rest = Promise.withResolvers();
    const { starts, caller } = await mirror(box, async (response, bytes, count) => {
      if (count === 1) return response.writeHead(503).end();
      const half = bytes.length >> 1;
      response.write(bytes.subarray(0, half));
      await rest.promise;
      response.end(bytes.subarray(half));
    });
    const ui = drive(await (await launchApp(box, { env: caller.env })).window());
    const offer = ui.page.getByRole('button', { name: /^Download \(2\d.* MB\)$/ });

    await offer.waitFor();
    expect(starts).toEqual([]);
    await offer.click();
    await ui.see('the server answered 503');
    await offer.click();
    const bar = ui.named('progressbar', 'Downloading the model…');
    await expect.poll(async () => Number(await bar.getAttribute('value'))).toBeGreaterThan(0.4);
    rest.resolve();
    await ui.see('Ready');

    await ui.press('Open Mio');
    await ui.go('Settings', 'Privacy');
    await ui.press('Remove: Find by meaning');
    await offer.waitFor();
    expect(ui.problems).toEqual([]);
  });
});
