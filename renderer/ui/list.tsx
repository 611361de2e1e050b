import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { pane } from '../data/route.ts';
import { focusList, offerFocus } from './focus.ts';
import { keysOf } from './keys.tsx';

const HEADING_HEIGHT = 30;
const PAGE_ROWS = 10;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE_ROWS, PageUp: -PAGE_ROWS };
const JUMPS: Record<string, number> = { ...STEPS, Home: -Infinity, End: Infinity };

interface Item {
  id: string;
}

interface Selection<Row extends Item> {
  items: readonly Row[];
  selected: string | undefined;
  onSelect(id: string): void;
}

interface ListProps<Row extends Item> extends Selection<Row> {
  label: string;
  rowHeight: number;
  /** A heading is shown wherever it differs from the row above. */
  heading?: ((item: Row) => string) | undefined;
  /** Given these, Shift and Cmd/Ctrl mark several rows. */
  marked?: ReadonlySet<string>;
  onMark?(ids: ReadonlySet<string>): void;
  onEndReached?(): void;
  children(item: Row): ReactNode;
}

/** By item and not by place, so that a screen reader speaks when the item changes and only then. */
export const rowId = (id: string): string => `row-${encodeURIComponent(id)}`;

function stepFrom<Row extends Item>({ items, selected }: Selection<Row>, step: number): Row | undefined {
  const index = items.findIndex(({ id }) => id === selected);
  return items[Math.max(0, Math.min(items.length - 1, index + step))];
}

/** Lets the arrow keys move through a list while its search field has the focus, and Enter go to the list. */
export function steer<Row extends Item>(selection: Selection<Row>, event: KeyboardEvent): void {
  if (event.key === 'Enter') focusList();
  const step = STEPS[event.key];
  const next = step && stepFrom(selection, step);
  if (!next) return;
  event.preventDefault();
  selection.onSelect(next.id);
  pane.set('list');
}

/** A virtual list. The selection is an id, so rows that come and go never move it. */
export function List<Row extends Item>(props: ListProps<Row>): ReactNode {
  const { label, items, selected, onSelect, rowHeight, heading, marked, onMark, onEndReached, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const anchor = useRef(selected);
  const headings = items.map((item) => heading?.(item));
  const headingAt = (index: number) => (headings[index] === headings[index - 1] ? undefined : headings[index]);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => rowHeight + (headingAt(index) ? HEADING_HEIGHT : 0),
    getItemKey: (index) => items[index]?.id ?? index,
    overscan: 4,
    paddingStart: 6,
    paddingEnd: 6,
  });
  const rows = virtualizer.getVirtualItems();
  const selectedIndex = items.findIndex(({ id }) => id === selected);

  const reveal = useEffectEvent(() => selectedIndex >= 0 && virtualizer.scrollToIndex(selectedIndex));
  useEffect(() => void (selected && reveal()), [selected]);

  useEffect(() => offerFocus(scroller.current), []);

  const nearEnd = (rows.at(-1)?.index ?? -Infinity) >= items.length - 1;
  const askForMore = useEffectEvent(() => onEndReached?.());
  useEffect(() => void (nearEnd && items.length > 0 && askForMore()), [nearEnd, items.length]);

  function choose(id: string, extend: boolean): void {
    if (!extend || !marked?.size) anchor.current = extend ? selected : id;
    const ends = [anchor.current, id].map((end) => items.findIndex((item) => item.id === end));
    const range = extend ? items.slice(Math.max(0, Math.min(...ends)), Math.max(...ends) + 1) : [];
    onSelect(id);
    onMark?.(new Set(range.map((item) => item.id)));
  }

  function onClick(event: MouseEvent, id: string): void {
    if (!onMark || !(event.metaKey || event.ctrlKey)) {
      choose(id, event.shiftKey);
      pane.set('detail');
      return;
    }
    const ids = new Set(marked?.size || selectedIndex < 0 ? marked : [selected ?? id]);
    if (!ids.delete(id)) ids.add(id);
    onSelect([...ids].at(-1) ?? id);
    onMark(ids);
  }

  function markAll(): void {
    if (selectedIndex < 0 && items[0]) onSelect(items[0].id);
    onMark?.(new Set(items.map(({ id }) => id)));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = JUMPS[event.key];
    const next = step && stepFrom(props, step);
    if (next) choose(next.id, event.shiftKey);
    else if (event.key === 'Enter') pane.set('detail');
    else if (onMark && keysOf(event) === 'mod+a') markAll();
    else if (onMark && event.key === 'Escape') onMark(new Set());
    else return;
    if (event.key !== 'Enter') pane.set('list');
    event.preventDefault();
  }

  return (
    <div
      ref={scroller}
      className="list"
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-multiselectable={onMark !== undefined}
      aria-activedescendant={
        selected && rows.some(({ index }) => index === selectedIndex) ? rowId(selected) : undefined
      }
      onKeyDown={onKeyDown}
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        {rows.map(({ index, key, start }) => {
          const item = items[index];
          if (!item) return null;
          return (
            <div key={key} className="list-slot" style={{ translate: `0 ${start}px` }}>
              {headingAt(index) && (
                <div className="list-heading" style={{ height: HEADING_HEIGHT }} aria-hidden>
                  {headingAt(index)}
                </div>
              )}
              {/* biome-ignore lint/a11y: the list has the focus and the keys, and names this row as active */}
              <div
                id={rowId(item.id)}
                className="list-row"
                role="option"
                style={{ height: rowHeight }}
                aria-selected={marked?.size ? marked.has(item.id) : item.id === selected}
                aria-posinset={index + 1}
                aria-setsize={items.length}
                data-active={item.id === selected || undefined}
                onClick={(event) => onClick(event, item.id)}
              >
                {children(item)}
              </div>
            </div>
          );
        })}
      </div>
    </div>
  );
}

export const ROW_HEIGHT = 50;

/** The usual row: an icon, a title with something at its end, and a quiet second line. */
export function RowContent(props: {
  icon: ReactNode;
  title: ReactNode;
  end?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <>
      <span className="list-icon">{props.icon}</span>
      <span className="list-title truncate">{props.title}</span>
      <span className="list-end">{props.end}</span>
      <span className="list-hint truncate">{props.children}</span>
    </>
  );
}
