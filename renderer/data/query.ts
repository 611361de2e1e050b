import { useCallback, useEffect, useRef, useState, useSyncExternalStore } from 'react';
import { type Failure, toFailure } from '../../core/contract/errors.ts';
import type { Input, OperationName, Output } from '../../core/contract/operations.ts';
import type { Topic } from '../../core/contract/topics.ts';
import { call } from './bridge.ts';

const MIN_REST_MS = 100;
/** While a topic changes without pause, as in a backfill, a query takes at most a fifth of the runtime's time. */
const REST_FACTOR = 4;
const MAX_REST_MS = 5000;
const MAX_UNWATCHED = 40;

interface Result<Data> {
  /** Undefined until the first answer. A later failure keeps the last one. */
  data?: Data;
  error?: Failure;
}

export interface Query<Data> extends Result<Data> {
  /** Whether `data` still answers the previous input. */
  outdated: boolean;
  reload(): void;
}

interface Entry {
  result: Result<unknown>;
  topics: readonly Topic[];
  listeners: Set<() => void>;
  ask(): Promise<unknown>;
  loading: boolean;
  wanted: boolean;
}

const entries = new Map<string, Entry>();
const NOTHING: Result<never> = {};

async function load(entry: Entry): Promise<void> {
  entry.wanted = true;
  if (entry.loading) return;
  entry.loading = true;
  for (let repeat = false; entry.wanted && entry.listeners.size > 0; repeat = true) {
    entry.wanted = false;
    const started = performance.now();
    entry.result = await entry.ask().then(
      (data) => ({ data }),
      (error) => ({ data: entry.result.data, error: toFailure(error) }),
    );
    const rest = Math.min(MAX_REST_MS, MIN_REST_MS + (repeat ? (performance.now() - started) * REST_FACTOR : 0));
    for (const listener of entry.listeners) listener();
    await new Promise((resolve) => setTimeout(resolve, rest));
  }
  entry.loading = false;
}

/** Reloads what is on screen and drops the rest, so that nothing forgotten is shown again. Without topics: all. */
export function refresh(topics?: readonly Topic[]): void {
  for (const [key, entry] of entries) {
    if (topics && !entry.topics.some((topic) => topics.includes(topic))) continue;
    if (entry.listeners.size > 0) void load(entry);
    else entries.delete(key);
  }
}

/** For a write that returns what a query would: the next click then builds on it, without waiting for the push. */
export function showAnswer<Name extends OperationName>(operation: Name, data: Output<Name>): void {
  for (const [key, entry] of entries) {
    if (!key.startsWith(`["${operation}"`)) continue;
    entry.result = { data };
    for (const listener of entry.listeners) listener();
  }
}

function watch(key: string, source: Pick<Entry, 'topics' | 'ask'>, listener: () => void): () => void {
  const entry = entries.get(key) ?? { ...source, result: NOTHING, listeners: new Set(), loading: false, wanted: false };
  entries.set(key, entry);
  entry.listeners.add(listener);
  if (entry.listeners.size === 1) void load(entry);
  return () => {
    entry.listeners.delete(listener);
    const unwatched = [...entries].filter(([, { listeners }]) => listeners.size === 0);
    for (const [oldKey] of unwatched.slice(0, -MAX_UNWATCHED)) entries.delete(oldKey);
  };
}

function reload(key: string): void {
  const entry = entries.get(key);
  if (entry) void load(entry);
}

interface QueryOptions {
  /** The last answer stays until the next input's arrives, so that nothing blinks while the user types. */
  keep?: boolean;
  /** Also asks again at this interval, for what no topic announces, such as a job's ports. */
  everyMs?: number | undefined;
}

/** `key` stands for all that `ask` depends on. An empty key asks nothing. */
function useEntry<Data>(key: string, topics: readonly Topic[], ask: () => Promise<Data>, options: QueryOptions) {
  const { keep = false, everyMs } = options;
  const subscribe = useCallback(
    (listener: () => void) => (key ? watch(key, { topics, ask }, listener) : () => {}),
    [key],
  );
  const result = useSyncExternalStore(subscribe, () => entries.get(key)?.result ?? NOTHING) as Result<Data>;
  useEffect(() => {
    if (!everyMs) return;
    const timer = setInterval(() => document.hidden || reload(key), everyMs);
    return () => clearInterval(timer);
  }, [key, everyMs]);
  const shown = useRef(result);
  const outdated = keep && key !== '' && result === NOTHING;
  if (!outdated) shown.current = result;
  return { ...shown.current, outdated, reload: () => reload(key) };
}

/** An operation's result, kept current as its topics change and shared by all who ask the same. Null asks nothing. */
export function useQuery<Name extends OperationName>(
  operation: Name,
  input: Input<Name> | null,
  topics: readonly Topic[],
  options: QueryOptions = {},
): Query<Output<Name>> {
  const key = input === null ? '' : JSON.stringify([operation, input, topics]);
  return useEntry(key, topics, () => call(operation, input as Input<Name>), options);
}

/** A list that grows by a page at each `loadMore`. `read` gives a page's items, and the input for the next if any. */
export function usePagedQuery<Name extends OperationName, Item extends { id: string | number }>(
  operation: Name,
  input: Input<Name>,
  topics: readonly Topic[],
  read: (page: Output<Name>, before: number) => [items: Item[], next: Partial<Input<Name>> | false],
): Query<{ items: Item[]; more: boolean }> & { loadMore(): void } {
  const base = JSON.stringify([operation, input, topics]);
  const [wanted, setWanted] = useState({ base, pages: 1 });
  const pages = wanted.base === base ? wanted.pages : 1;

  async function ask(): Promise<{ items: Item[]; more: boolean }> {
    const items: Item[] = [];
    let next: Partial<Input<Name>> | false = {};
    for (let page = 0; page < pages && next; page++) {
      const [found, following] = read(await call(operation, Object.assign({}, input, next)), items.length);
      items.push(...found);
      next = following;
    }
    // A row that arrives between two pages pushes another onto both.
    return { items: [...new Map(items.map((item) => [item.id, item])).values()], more: next !== false };
  }

  const query = useEntry(`${base}${pages}`, topics, ask, { keep: true });
  return { ...query, loadMore: () => query.data?.more && !query.outdated && setWanted({ base, pages: pages + 1 }) };
}

/** Several queries as one, which has data once they all have. */
export function together<Data extends unknown[]>(
  ...queries: { [Place in keyof Data]: Query<Data[Place]> }
): Query<Data> {
  const answers = queries.map(({ data }) => data);
  return {
    data: answers.includes(undefined) ? undefined : (answers as Data),
    error: queries.find(({ error }) => error)?.error,
    outdated: queries.some(({ outdated }) => outdated),
    reload() {
      for (const query of queries) query.reload();
    },
  };
}
