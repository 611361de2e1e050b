import { BookOpen, Layers } from 'lucide-react';
import { type ReactNode, useCallback, useRef, useState } from 'react';
import type { SearchResult } from '../../../core/contract/memory.ts';
import { chosenProject, useScope } from '../../data/projects.ts';
import { usePagedQuery } from '../../data/query.ts';
import { navigate, neighbourOf, useSelected } from '../../data/route.ts';
import { ActionBar, ActionButton } from '../../ui/actions.tsx';
import { SearchField } from '../../ui/fields.tsx';
import { Split } from '../../ui/layout.tsx';
import { List, rowId, steer } from '../../ui/list.tsx';
import { Empty, Loaded, NoMatches } from '../../ui/states.tsx';
import { FilterMenus, type Filters, NO_FILTERS, searchInput } from './filters.tsx';
import { newNoteAction } from './note-dialogs.tsx';
import { forgetAction, noteActions, type OnLeave } from './record-actions.tsx';
import { RecordDetail } from './record-detail.tsx';
import { RESULT_HEIGHT, ResultRow } from './results.tsx';
import { t } from './words.ts';

/** The first page is what each keystroke waits for, so it is little more than a screenful. */
const FIRST_PAGE = 20;
const LATER_PAGES = 100;
const NONE: ReadonlySet<string> = new Set();

function ManySelected({ results, onLeave }: { results: SearchResult[]; onLeave: OnLeave }): ReactNode {
  const notes = results.filter(({ type }) => type === 'note');
  // A fix goes with the turn that it was learned from.
  const forgettable = results.filter(({ type }) => type !== 'fix').map(({ id }) => id);
  return (
    <Empty
      icon={Layers}
      title={t.selectedCount(results.length)}
      hint={notes.length < results.length ? t.selectedHint : undefined}
    >
      <ActionBar
        shown={3}
        actions={[...noteActions(notes, onLeave), forgettable.length > 0 && forgetAction(forgettable, onLeave)]}
      />
    </Empty>
  );
}

export function Browse(): ReactNode {
  const scope = useScope();
  const [filters, setFilters] = useState(NO_FILTERS);
  const [lastMarked, setMarked] = useState(NONE);
  const query = usePagedQuery(
    'memory.search',
    { ...scope, ...searchInput(filters), limit: FIRST_PAGE },
    ['memory', 'turns', 'projects'],
    ({ results, next }) => [results, next !== null && { offset: next, limit: LATER_PAGES }],
  );
  const items = query.data?.items ?? [];
  const selected = useSelected('memory', items[0]?.id, !query.outdated, 'browse');
  // A link, the palette or a new note can take the selection away from the marked rows, or out of the list.
  const marked = selected && lastMarked.has(selected) ? lastMarked : NONE;
  const opened = items.find(({ id }) => id === selected);
  const markedItems = items.filter(({ id }) => marked.has(id));
  const filtered = Object.entries(NO_FILTERS).some(([key, value]) => filters[key as keyof Filters] !== value);

  function select(id?: string): void {
    setMarked(NONE);
    navigate('memory', id ?? 'browse');
  }

  function change(changes: Partial<Filters>): void {
    setFilters({ ...filters, ...changes });
    select();
  }

  function clear(): void {
    chosenProject.set('');
    change(NO_FILTERS);
  }

  const listed = useRef(items);
  listed.current = items;
  const onLeave: OnLeave = useCallback((ids) => select(neighbourOf(listed.current, ids)), []);
  const selection = { items, selected, onSelect: select };
  const list = (
    <List
      {...selection}
      label={t.results}
      rowHeight={RESULT_HEIGHT}
      marked={marked}
      onMark={setMarked}
      onEndReached={query.loadMore}
    >
      {(result) => <ResultRow result={result} />}
    </List>
  );
  const nothing = filtered ? (
    <NoMatches hint={t.noMatchesHint} onClear={clear} />
  ) : (
    <Empty icon={BookOpen} title={t.emptyTitle} hint={t.emptyHint}>
      <ActionButton action={newNoteAction()} variant="primary" />
    </Empty>
  );

  return (
    <>
      <div className="toolbar">
        <SearchField
          main
          label={t.search}
          value={filters.query}
          activeRow={opened && rowId(opened.id)}
          onChange={(text) => change({ query: text })}
          onKeyDown={(event) => steer(selection, event)}
        />
        <FilterMenus filters={filters} onChange={change} />
      </div>
      <div className="page-body" aria-busy={query.outdated}>
        <Loaded query={query}>
          {() =>
            !selected ? (
              nothing
            ) : (
              <Split list={items.length > 0 ? list : nothing}>
                {markedItems.length > 1 ? (
                  <ManySelected results={markedItems} onLeave={onLeave} />
                ) : (
                  <RecordDetail id={selected} onLeave={onLeave} />
                )}
              </Split>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
