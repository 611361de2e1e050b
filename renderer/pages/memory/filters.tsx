import type { ReactNode } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { Facet } from '../../../core/contract/memory.ts';
import type { Input } from '../../../core/contract/operations.ts';
import { useScope } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { common } from '../../language/common.ts';
import { wordFor } from '../../language/language.ts';
import { type Options, Select } from '../../ui/fields.tsx';
import { kindNames, t } from './words.ts';

const VIEWS = {
  everything: {},
  notes: { types: ['note'] },
  turns: { types: ['turn'] },
  fixes: { types: ['fix'] },
  pinned: { pinned: true },
  global: { scope: 'global' },
  archived: { archived: true },
} satisfies Record<string, Input<'memory.search'>>;

type View = keyof typeof VIEWS;

export const NO_FILTERS = { query: '', view: 'everything' as View, kind: '', tag: '', host: '', since: '' };
export type Filters = typeof NO_FILTERS;

export function searchInput({ query, view, kind, tag, host, since }: Filters): Input<'memory.search'> {
  return {
    ...VIEWS[view],
    query,
    prefix: !query.endsWith(' '),
    highlight: true,
    kind: kind || undefined,
    tags: tag ? [tag] : undefined,
    host: host || undefined,
    since: since || undefined,
  };
}

export function FilterMenus({
  filters,
  onChange,
}: {
  filters: Filters;
  onChange(changes: Partial<Filters>): void;
}): ReactNode {
  const facets = useQuery('memory.facets', useScope(), ['memory', 'turns'], { keep: true }).data;
  const menu = (key: keyof Filters, label: string, options: Options) => (
    <Select
      filter
      label={label}
      value={filters[key]}
      options={options}
      onChange={(value) => onChange({ [key]: value })}
    />
  );
  const facetMenu = (
    key: keyof Filters,
    label: string,
    any: string,
    found: Facet[] = [],
    word = (name: string) => name,
  ) => {
    // A chosen value stays on offer when its last record has gone, so that it can be cleared.
    const names = [...new Set([...found.map(({ name }) => name), filters[key]])].filter(Boolean);
    return names.length > 0 && menu(key, label, [['', any], ...names.map((name) => [name, word(name)] as const)]);
  };
  return (
    <>
      {menu(
        'view',
        t.show,
        (Object.keys(VIEWS) as View[]).map((view) => [view, t[view]]),
      )}
      {facetMenu('kind', t.kind, t.anyKind, facets?.kinds, (kind) => wordFor(kindNames, kind))}
      {facetMenu('tag', t.tag, t.anyTag, facets?.tags)}
      {facetMenu('host', common.host, common.anyHost, facets?.hosts, hostLabel)}
      {menu('since', t.time, [
        ['', t.anyTime],
        ['24h', t.day],
        ['7d', t.week],
        ['30d', t.month],
      ])}
    </>
  );
}
