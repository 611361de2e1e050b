import type { Call } from '../../base/operations/handlers.ts';
import { noteScope, scopedProject } from '../../base/projects/scope.ts';
import type { Store } from '../../base/store/store.ts';
import { toHostName } from '../../contract/host-names.ts';
import type { Facet, SearchPage } from '../../contract/memory.ts';
import type { Output, ParsedInput } from '../../contract/operations.ts';
import { readTimeFilter } from '../index/time-filter.ts';
import { queryVector } from '../meaning/ask.ts';
import { logQuery } from '../recall-log/log.ts';
import { unseenNotes } from '../repository-notes/unseen.ts';
import { search } from '../search/search.ts';

/** The query comes last, since its last word may still be being typed. */
export function wordingsOf({ query, also = [] }: ParsedInput<'memory.search'>): string[] {
  return [...also, query].filter((wording) => wording.trim());
}

export async function searchMemory(input: ParsedInput<'memory.search'>, call: Call): Promise<SearchPage> {
  const { mio, caller } = call;
  const place = scopedProject(call, input);
  const wordings = wordingsOf(input);
  const page = search(mio, {
    ...input,
    // One search of all the words finds more than the merged results of one for each wording.
    query: wordings.join('\n'),
    ...noteScope(mio, place),
    unseen: unseenNotes(mio, place),
    branch: place?.branch,
    vector: wordings.length > 0 ? await queryVector(mio, wordings) : undefined,
    host: toHostName(input.host) ?? input.host,
    ...(await readTimeFilter(input, mio.machine.now())),
  });
  if (caller.door === 'mcp' || caller.host) {
    const projectId = scopedProject(call, {})?.id ?? null;
    logQuery(mio, { host: caller.host ?? null, sessionId: caller.sessionId ?? null, projectId }, page.results);
  }
  return page;
}

export function countFacets(store: Store, projectId: string | null): Output<'memory.facets'> {
  const inProject = '(@projectId IS NULL OR project_id = @projectId)';
  const visible = `archived_at IS NULL AND (${inProject} OR project_id IS NULL)`;
  const count = (names: string) =>
    store.all<Facet>(
      `SELECT max(name) AS name, count(*) AS count FROM (${names})
       WHERE name IS NOT NULL GROUP BY lower(name) ORDER BY count DESC, name LIMIT 200`,
      { projectId },
    );
  return {
    kinds: count(`SELECT kind AS name FROM notes WHERE ${visible}`),
    tags: count(`SELECT value AS name FROM notes, json_each(tags) WHERE ${visible}`),
    hosts: count(`SELECT host AS name FROM notes WHERE ${visible} UNION ALL SELECT host FROM turns WHERE ${inProject}`),
  };
}
