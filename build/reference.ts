// `npm run docs`
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hostCards } from './host-cards.ts';

const root = join(import.meta.dirname, '..');

writeFileSync(join(root, 'core', 'contract', 'host-cards.ts'), hostCards());

// Loaded late, since the pages are made from the contract.
const { referencePages } = await import('./reference-pages.ts');
for (const [name, text] of Object.entries(referencePages())) writeFileSync(join(root, 'docs', name), text);
