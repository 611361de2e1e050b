import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import Markdown from '../../renderer/ui/markdown.tsx';

const drawn = (text) => renderToStaticMarkup(createElement(Markdown, { text, link: 'a' }));

test.each([
  'Put it in __init__.py, under __main__ or _private_.',
  '2*3*4 and 2**3**4 and a*b*c',
  String.raw`C:\Users\me\.config and \\server\_share\*`,
  String.raw`Match \d+\.\d+ or \[x\]`,
  'src/*.ts and lib/*.js',
  'Ignore **/dist/** and *.test.*',
  '**/*.ts or src/**/*.tsx',
  'handlers[kind](event)',
  '[db]: down',
  '[^a]: anything',
  'Write &nbsp; for a gap',
])('%s is drawn as typed', (text) => {
  expect(drawn(text)).toBe(`<p>${text.replaceAll('&', '&amp;')}</p>`);
});

test.each([
  ['A *light* and **strong** word.', 'A <em>light</em> and <strong>strong</strong> word.'],
  [
    '**Note:** edit **.env** and **src/**',
    '<strong>Note:</strong> edit <strong>.env</strong> and <strong>src/</strong>',
  ],
  ['这是**重点**内容', '这是<strong>重点</strong>内容'],
  ['**Keep __init__.py**', '<strong>Keep __init__.py</strong>'],
  ['`a_b*c`', '<code>a_b*c</code>'],
])('%s is still Markdown', (text, html) => {
  expect(drawn(text)).toBe(`<p>${html}</p>`);
});
