import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { canRunDashboard, openDashboard } from './dashboard.ts';
import { addDemoData } from './demo-data.ts';
import { drive, HOSTILE } from './pages-support.ts';

describe.runIf(canRunDashboard('The dashboard'))('the dashboard in Chromium', () => {
  test('hides its token, stays live, and carries on after the runtime restarts', async () => {
    const box = sandbox();
    // A region can be a number.
    const ui = await openDashboard(box, { locale: 'en-150' });
    await ui.see('Welcome to Mio');
    await ui.press('Open Mio');
    await ui.go('Memory', 'Browse');
    await ui.see('Nothing remembered yet');
    await ui.expectAccessible();
    expect(ui.page.url()).not.toContain('token');

    await ui.page.reload();
    await ui.press('New note');
    await ui.fill('Note', `${HOSTILE} *parsed*`);
    await ui.submit('Save');
    await ui.details.locator('em').waitFor();
    await ui.expectInert();

    await box.json(['runtime', 'stop']);
    await ui.see(/Reconnecting to Mio|Mio has stopped/);
    await ui.see('<b>bold</b>', ui.details);
    await box.invoke('memory.record', { content: 'Written while the runtime was away.' });
    await box.json(['runtime', 'start']);
    await ui.row('Written while the runtime was away.').waitFor();
    expect(await ui.page.locator('.banner').innerText()).toBe('');
    expect(ui.problems).toEqual([]);

    const withoutToken = drive(await ui.page.context().newPage());
    await withoutToken.page.goto(ui.page.url());
    await withoutToken.see('"mio dashboard" prints the address');
  });

  test('every page fits the smallest window and is accessible, dark and in Chinese', async () => {
    const box = sandbox();
    const { server } = await addDemoData(box, { days: 8 });
    const { page, problems, expectAccessible } = await openDashboard(box, {
      viewport: { width: 760, height: 520 },
      colorScheme: 'dark',
      locale: 'zh-CN',
    });
    const contents = {
      overview: 'End-to-end tests 已退出，退出码 1。',
      inbox: 'storefront 中的 Claude Code 在等你处理。',
      memory: '已学到',
      'memory/browse': '记录者',
      sessions: '检查通过',
      [`processes/${server.id}`]: 'has no signature',
      'processes/audit': 'node server.js',
      hosts: '可被唤醒',
      insights: '按智能体',
      'insights/sharing': '共享有成效吗',
      'settings/projects': '提供上下文',
      'settings/notifications': '通知类型',
    };
    for (const [route, text] of Object.entries(contents)) {
      await page.evaluate(`location.hash = '#/${route}'`);
      await page.locator('main :not(option)').getByText(text).filter({ visible: true }).first().waitFor();
      await expectAccessible();
      const overflowing = await page
        .locator('.page-bar, .page-tools, .toolbar, .detail-bar, .scroller')
        .evaluateAll((parts) =>
          parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.className),
        );
      expect(overflowing, route).toEqual([]);
    }
    expect(problems).toEqual([]);
  }, 180_000);
});
