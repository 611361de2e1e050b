import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { hostCards } from '../../build/host-cards.ts';
import { referencePages } from '../../build/reference-pages.ts';
import { ROOT } from '../support/sandbox.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');

test.each(Object.entries(referencePages()))('docs/%s is what "npm run docs" writes', (name, text) => {
  expect(read(`docs/${name}`)).toBe(text);
});

test('the contract has the cards of the listed hosts, as "npm run docs" writes them', () => {
  expect(read('core/contract/host-cards.ts')).toBe(hostCards());
});

test('every link leads to a file, and the README lists every page', () => {
  const pages = globSync('*.md', { cwd: join(ROOT, 'docs') }).map((name) => `docs/${name}`);
  const broken = ['README.md', ...pages].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]+)/g)]
      .filter(([, target]) => !existsSync(join(ROOT, dirname(page), target)))
      .map(([, target]) => `${page}: ${target}`),
  );
  expect(broken).toEqual([]);
  expect(pages.filter((page) => !read('README.md').includes(`(${page}`))).toEqual([]);
});
