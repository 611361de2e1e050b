import { expect, test } from 'vitest';
import { hasUsableNode } from '../../core/doors/entry/node-version.ts';

test('Mio runs directly on Node 24 and later, and on Node 22 from 22.17', () => {
  const versions = ['20.20.2', '22.9.0', '22.16.0', '22.17.0', '22.24.0', '23.11.0', '24.0.0', '26.1.0'];
  expect(versions.filter((node) => hasUsableNode({ node }))).toEqual(['22.17.0', '22.24.0', '24.0.0', '26.1.0']);
});
