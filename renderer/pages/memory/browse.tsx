import { BookOpen, Layers } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useRef, useState } from 'react';
import type { SearchResult } from '../../../core/contract/memory.ts';
import { atom, useAtom } from '../../data/atom.ts';
import { chosenProject, useScope } from '../../data/projects.ts';
import { usePagedQuery, useQuery } from '../../data/query.ts';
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
/** Selecting all reads on until this many are listed. */
const MOST_SELECTED = 1400;
const TOPICS = ['memory', 'turns', 'projects'] as const;
const NONE: ReadonlySet<string> = new Set();

/** Outlives the page, so that the search is still there after a look at one of its results. */
const lastFilters = atom(NO_FILTERS);

function ManySelected({
  results,
  isCapped,
  onLeave,
}: {
  results: SearchResult[];
  isCapped: boolean;
  onLeave: OnLeave;
}): ReactNode {
  const notes = results.filter(({ type }) => type === 'note');
  // A fix goes with the turn that it was learned from.
  const forgettable = results.filter(({ type }) => type !== 'fix').map(({ id }) => id);
  return (
    <Empty
      icon={Layers}
      title={t.selectedCount(results.length)}
      hint={[isCapped && t.moreMatch, notes.length < results.length && t.selectedHint].filter(Boolean).join('\n')}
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
  const filters = useAtom(lastFilters);
  const [selectsAll, setSelectsAll] = useState(false);
  const [lastMarked, setMarked] = useState(NONE);
  const input = { ...scope, ...searchInput(filters) };
  const counting = filters.query.trim() ? null : { ...input, limit: 1, count: true };
  const total = useQuery('memory.search', counting, TOPICS).data?.total;
  const query = usePagedQuery('memory.search', { ...input, limit: FIRST_PAGE }, TOPICS, ({ results, next }) => [
    results,
    next !== null && { offset: next, limit: Math.min(500, Math.max(LATER_PAGES, next)) },
  ]);
  const items = query.data?.items ?? [];
  const selected = useSelected('memory', items[0]?.id, !query.outdated, 'browse');
  // A link, the palette or a new note can take the selection away from the marked rows, or out of the list.
  const marked = selected && lastMarked.has(selected) ? lastMarked : NONE;
  const opened = items.find(({ id }) => id === selected);
  const markedItems = items.filter(({ id }) => marked.has(id));
  const filtered = Object.entries(NO_FILTERS).some(([key, value]) => filters[key as keyof Filters] !== value);

  function select(id?: string): void {
    setMarked(NONE);
    setSelectsAll(false);
    navigate('memory', id ?? 'browse');
  }

  // The list can mark only the rows that it has, and "all" means every match.
  const hasMore = query.data?.more === true;
  const mayReadOn = hasMore && items.length < MOST_SELECTED;
  useEffect(() => {
    if (!selectsAll || query.outdated) return;
    if (mayReadOn) return void query.loadMore();
    setMarked(new Set(items.map(({ id }) => id)));
    setSelectsAll(false);
  });

  function mark(ids: ReadonlySet<string>): void {
    setMarked(ids);
    setSelectsAll(mayReadOn && ids.size === items.length);
  }

  function change(changes: Partial<Filters>): void {
    lastFilters.set({ ...filters, ...changes });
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
  const amount =
    hasMore && total === undefined ? t.atLeast(items.length) : t.records((hasMore && total) || items.length);
  const list = (
    <List
      {...selection}
      label={t.results}
      rowHeight={RESULT_HEIGHT}
      heading={() => amount}
      marked={marked}
      onMark={mark}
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
                {selectsAll ? (
                  <Empty icon={Layers} title={t.selectingAll} />
                ) : markedItems.length > 1 ? (
                  <ManySelected
                    results={markedItems}
                    isCapped={hasMore && markedItems.length >= MOST_SELECTED}
                    onLeave={onLeave}
                  />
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
