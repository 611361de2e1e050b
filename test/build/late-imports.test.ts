import { expect, test } from 'vitest';
import { lateImports } from '../../build/late-imports.ts';
import { sandbox } from '../support/sandbox.ts';

function buildOf(source) {
  const box = sandbox();
  box.write('core/module.ts', source);
  return lateImports(box.home);
}

test.each([
  ["import './setup.ts';", 'would never load ./setup.ts'],
  ['export let count = 0;', 'exports count'],
  ['let count = 0;\nexport { count as total };', 'exports count'],
  ['export var count = 0;\nexport const other = 1;', 'exports count'],
])('the build refuses %j', async (source, problem) => {
  await expect(buildOf(source)).rejects.toThrow(problem);
});

test('it takes a variable that changes out of sight, and an export that is passed on', async () => {
  const source = "export { other } from './other.ts';\nlet count = 0;\nexport const next = () => ++count;";
  await expect(buildOf(source)).resolves.toMatchObject({ name: 'late-imports' });
});
