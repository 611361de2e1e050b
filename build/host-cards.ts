import type { Host } from '../core/agents/adapter/host.ts';
import * as listed from '../core/agents/hosts/list.ts';

/** The source of core/contract/host-cards.ts. The contract cannot import the hosts, since the renderer imports it. */
export function hostCards(): string {
  const quoted = (word: string) => `'${word}'`;
  const cards = Object.entries<Host>(listed)
    .sort(([, a], [, b]) => a.rank - b.rank)
    .map(([name, { label, mark, aliases = [] }]) => {
      const key = name.includes('-') ? quoted(name) : name;
      return `  ${key}: { label: ${quoted(label)}, mark: ${quoted(mark)}, aliases: [${aliases.map(quoted).join(', ')}] },`;
    });
  return [
    '// Written by "npm run docs" from core/agents/hosts/list.ts.',
    'export const HOST_CARDS = {',
    ...cards,
    '} as const;',
    '',
  ].join('\n');
}
