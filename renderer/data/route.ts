import { useEffect, useLayoutEffect, useSyncExternalStore } from 'react';
import type { Page, Route } from '../../core/contract/bridge.ts';
import { hrefOf } from '../../core/contract/routes.ts';
import { atom, rememberedAtom, useAtom } from './atom.ts';
import { chosenProject } from './projects.ts';

/** In the order of the sidebar and of their shortcuts. */
export const PAGES: Page[] = ['overview', 'inbox', 'memory', 'sessions', 'processes', 'hosts', 'insights', 'settings'];

export { hrefOf };

function parse(hash: string): Route {
  const [, name, ...rest] = hash.split('/');
  const page = PAGES.find((known) => known === name) ?? 'overview';
  // Unlike decodeURIComponent, this accepts a stray percent sign in a mistyped address.
  const id = new URLSearchParams(`id=${rest.join('/')}`).get('id');
  return id ? { page, id } : { page };
}

/** The address that the page was loaded with. */
export const openedAt: Route = parse(location.hash);

const lastAddress = rememberedAtom('route');
const route = atom(parse(location.hash || lastAddress.get()));

/** Which half of a list and its detail a narrow window shows. */
export const pane = atom<'list' | 'detail'>(openedAt.id ? 'detail' : 'list');

/** Browsers refuse a page that rewrites its address as fast as a held arrow key would. */
const ADDRESS_DELAY_MS = 150;
let addressTimer: number | undefined;

function writeAddress(method: 'pushState' | 'replaceState'): void {
  const { page, id } = route.get();
  clearTimeout(addressTimer);
  addressTimer = undefined;
  history[method](null, '', hrefOf(page, id));
  lastAddress.set(location.hash);
}

function show(next: Route): void {
  pane.set(next.id ? 'detail' : 'list');
  const { page, id } = route.get();
  if (next.page !== page || next.id !== id) route.set(next);
}

/** Goes there so that Back returns here. */
function visit(next: Route): void {
  if (addressTimer !== undefined) writeAddress('replaceState');
  show(next);
  if (hrefOf(next.page, next.id) !== location.hash) writeAddress('pushState');
}

/** Moving within a page leaves no trail, so Back returns to the page before. */
export function navigate(page: Page, id?: string): void {
  if (page !== route.get().page) {
    visit({ page, id });
    return;
  }
  show({ page, id });
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => writeAddress('replaceState'), ADDRESS_DELAY_MS);
}

// `hashchange` comes a task after the address has changed, and a delayed write could undo the change in between.
addEventListener('popstate', () => {
  clearTimeout(addressTimer);
  addressTimer = undefined;
  lastAddress.set(location.hash);
  show(parse(location.hash));
});

addEventListener('click', (event) => {
  const href = event.target instanceof Element ? event.target.closest('a')?.getAttribute('href') : null;
  if (!href?.startsWith('#/') || event.defaultPrevented) return;
  // A new tab would have no token, so a link always opens here.
  event.preventDefault();
  visit(parse(href));
});

/** For what needs only the page, and so need not be drawn again as the selection moves. */
export function usePage(): Page {
  return useSyncExternalStore(route.subscribe, () => route.get().page);
}

/** The id in the address, other than the name of its `tab`. Without one, the first item is selected, and once the list has settled it stays so. */
export function useSelected(page: Page, firstId: string | undefined, settled = true, tab?: string): string | undefined {
  const named = useAtom(route).id;
  const id = named === tab ? undefined : named;
  useLayoutEffect(() => {
    if (id || route.get().page !== page) return;
    if (firstId && settled) navigate(page, firstId);
    pane.set('list');
  }, [page, id, firstId, settled]);
  useEffect(() => chosenProject.subscribe(() => navigate(page, tab)), [page, tab]);
  return id ?? firstId;
}

/** What to select once these rows have left a list: the next row, else the one before. The first, if the list never had them. */
export function neighbourOf(items: readonly { id: string }[], leaving: readonly string[]): string | undefined {
  const index = items.findIndex(({ id }) => leaving.includes(id));
  const staying = items.filter(({ id }) => !leaving.includes(id));
  return (staying[Math.max(0, index)] ?? staying.at(-1))?.id;
}

export interface Subpages<Name extends string> {
  options: [name: Name, label: string][];
  value: Name;
  onChange(name: Name): void;
}

/** A page's tabs. Each but the first has its name as the id in the address; `holder` has every other id. */
export function useSubpage<const Name extends string>(
  page: Page,
  names: readonly [Name, ...Name[]],
  labels: NoInfer<Record<Name, string>>,
  holder: NoInfer<Name> = names[0],
): Subpages<Name> {
  const value = useSyncExternalStore(route.subscribe, () => {
    const { id } = route.get();
    return id ? (names.find((name) => name === id) ?? holder) : names[0];
  });
  return {
    options: names.map((name) => [name, labels[name]]),
    value,
    onChange: (name) => name !== value && navigate(page, name === names[0] ? undefined : name),
  };
}
