import axe from 'axe-core';
import { expect } from 'vitest';

/** Would run, load or restyle something if any page took it for markup. */
export const HOSTILE =
  '<img src=x onerror="document.title=1"><b>bold</b> ![pixel](http://127.0.0.1:9/p.png) [run](javascript:alert(1))';

/** The rules that can find nothing serious take a third of axe's time. */
const lesserRules = axe
  .getRules()
  .map(({ ruleId }) => axe.utils.getRule(ruleId))
  .filter(({ impact }) => impact === 'minor' || impact === 'moderate');

const AXE_OPTIONS = {
  resultTypes: ['violations'],
  preload: false,
  rules: Object.fromEntries(lesserRules.map(({ id }) => [id, { enabled: false }])),
};

/** Helpers that find things as a user does: by role and by whole name. */
export function drive(page) {
  const problems = [];
  page.setDefaultTimeout(45_000);
  page.on('pageerror', ({ message }) => problems.push(message));
  page.on('console', (message) => /Content Security Policy/i.test(message.text()) && problems.push(message.text()));
  const dialog = page.locator('[role=dialog], [role=alertdialog]');
  const named = (role, name, within = page) => within.getByRole(role, { name, exact: true });

  return {
    page,
    problems,
    dialog,
    named,
    details: named('region', 'Details'),
    row: (text) => page.getByRole('option').filter({ hasText: text }).first(),
    press: (name, within = page) => named('button', name, within).first().click(),
    fill: (label, text) => dialog.getByLabel(label, { exact: true }).fill(text),
    see: (text, within = page) => within.getByText(text).first().waitFor(),

    async go(name, tab) {
      await page.getByRole('navigation').getByRole('link', { name }).click();
      await page.getByRole('heading', { level: 1, name }).waitFor();
      if (tab) await named('tab', tab).click();
    },

    async submit(name) {
      await named('button', name, dialog).click();
      await dialog.waitFor({ state: 'detached' });
    },

    async choose(item, within = page) {
      await named('button', 'More actions', within).last().click();
      await named('menuitem', item).click();
    },

    async expectAccessible() {
      await page.getByRole('progressbar', { name: 'Loading' }).first().waitFor({ state: 'detached' });
      if (!(await page.evaluate('Boolean(window.axe)'))) await page.evaluate(axe.source);
      const violations = await page.evaluate(
        async (options) => (await globalThis.axe.run(options)).violations,
        AXE_OPTIONS,
      );
      expect(
        violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
      ).toEqual([]);
    },

    async expectInert() {
      expect(await page.locator('main img, main b, main a[href^="javascript"]').count()).toBe(0);
      expect(await page.title()).toBe('Mio');
    },
  };
}
