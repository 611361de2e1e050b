import type { Call } from '../../base/operations/handlers.ts';
import type { ProjectPlace } from '../../base/projects/identity.ts';
import { IN_PROJECT_OR_GLOBAL, PROJECT_NAME } from '../../base/projects/sql.ts';
import { redact } from '../../base/redaction/redact.ts';
import { extraFields } from '../../base/store/extra-fields.ts';
import type { Store } from '../../base/store/store.ts';
import { newId } from '../../base/system/ids.ts';
import { isObject } from '../../base/system/objects.ts';
import { clip, clipMessage, inOneLine, isoTime, oneLine } from '../../base/system/text.ts';
import { type Idea, STRATEGIES, type Strategy } from '../../contract/insight-advice.ts';
import type { SearchResult } from '../../contract/memory.ts';
import {
  isMessage,
  type Message,
  mapValues,
  say,
  term,
  type Unworded,
  verbatim,
  word,
} from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import { IS_CURRENT } from '../../memory/notes/rows.ts';
import { APPLY_STRATEGY } from './idea-strategies.ts';
import { quote, recallIn } from './quotations.ts';
import type { Span } from './rows.ts';

const SOURCES_PER_KIND = 5;

interface IdeaRow extends Pick<Idea, 'id' | 'project' | 'goal' | 'strategy' | 'context'> {
  /** In English, as exports have them. Mio's own ideas also have them as messages, in `extra`. */
  title: string;
  description: string;
  constraints: string;
  source_ids: string;
  extra: string | null;
  created_at: number;
}

const CITATION = /(\[[^[\]]+\])/;
const SELECT_IDEAS = `SELECT *, ${PROJECT_NAME} FROM ideas`;

/** Quotations are filled in on reading, so that forgetting a note also takes it out of the ideas built on it. */
export function toIdea(store: Store, row: IdeaRow): Unworded<Idea> {
  const { id, project, goal, strategy } = row;
  const sourceIds: string[] = JSON.parse(row.source_ids);
  const sources = sourceIds.flatMap((sourceId) => quote(store, sourceId) ?? []);
  const { provenance, titleMessage, descriptionMessage, ...extra } = extraFields(row.extra);
  function quoting(part: string): string | Message {
    const source = sources.find((candidate) => `[${candidate.id}]` === part);
    if (!source) return sourceIds.some((cited) => `[${cited}]` === part) ? say('a forgotten record') : part;
    const content = clipMessage(inOneLine(source.content), 160);
    return say('the {kind} “{content}” {citation}', { kind: term(source.kind), content, citation: part });
  }
  const title = isMessage(titleMessage) ? titleMessage : verbatim(row.title);
  const description = mapValues(
    isMessage(descriptionMessage) ? descriptionMessage : verbatim(row.description),
    (text) => say('{parts|}', { parts: String(text).split(CITATION).map(quoting) }),
  );
  return {
    context: row.context,
    constraints: JSON.parse(row.constraints),
    sources,
    ...extra,
    ...{ id, timestamp: isoTime(row.created_at), project, goal, strategy, title, description },
    provenance: { strategy, sourceIds, ...(isObject(provenance) && provenance) },
  };
}

async function recallMaterial(call: Call, project: ProjectPlace, query: string) {
  const recall = (filter: object) => recallIn(call, project, { query, limit: SOURCES_PER_KIND, ...filter });
  const idsOf = (results: SearchResult[]) => results.filter((result) => !result.supersededBy).map(({ id }) => id);
  const decisions = idsOf(await recall({ kind: 'decision' }));
  const problems = idsOf([...(await recall({ kind: 'problem' })), ...(await recall({ types: ['fix'] }))]);
  if (decisions.length === 0) {
    decisions.push(...idsOf(await recall({ types: ['note', 'turn'] })).filter((id) => !problems.includes(id)));
  }
  const strangers = call.mio.store.all<{ id: string }>(
    `SELECT id FROM notes WHERE project_id = ? AND ${IS_CURRENT} AND id NOT IN (SELECT value FROM json_each(?))
     ORDER BY random() LIMIT ${SOURCES_PER_KIND}`,
    project.id,
    JSON.stringify([...decisions, ...problems]),
  );
  return { decisions, problems, strangers: strangers.map(({ id }) => id) };
}

export async function generateIdeas(
  call: Call,
  project: ProjectPlace,
  input: ParsedInput<'idea.generate'>,
): Promise<Unworded<Idea>[]> {
  const { store, machine } = call.mio;
  const goal = redact(input.goal);
  const context = input.context ? redact(input.context) : null;
  const constraints = input.constraints.map(redact);
  const { decisions, problems, strangers } = await recallMaterial(
    call,
    project,
    clip(`${goal} ${context ?? ''}`, 5000),
  );
  return store.write('insights', () => {
    // Asking again goes on to other strategies, angles and sources.
    const earlier = store.all('SELECT 1 FROM ideas WHERE project_id = ? AND goal = ?', project.id, goal).length;
    return Array.from({ length: input.numIdeas }, (_, at) => {
      const strategy = STRATEGIES[(earlier + at) % STRATEGIES.length] as Strategy;
      const round = Math.floor((earlier + at) / STRATEGIES.length);
      const chosen = [decisions, problems, strangers].map((ids) => ids[round % ids.length]);
      const [decision, problem, stranger] = chosen.map((id) => (id ? verbatim(`[${id}]`) : undefined));
      const given = constraints[round % constraints.length];
      const constraint = given ? verbatim(`“${given}”`) : undefined;
      const { angle, description } = APPLY_STRATEGY[strategy]({ decision, problem, stranger, constraint, round });
      const title = say('{name}: {detail}', { name: angle, detail: clip(oneLine(goal), 100) });
      const row = {
        id: newId('idea'),
        goal,
        strategy,
        title: word(title),
        description: word(description),
        extra: JSON.stringify({ titleMessage: title, descriptionMessage: description }),
        context,
        constraints: JSON.stringify(constraints),
        source_ids: JSON.stringify(chosen.filter((id) => word(description).includes(`[${id}]`))),
        created_at: machine.now(),
      };
      store.run(
        `INSERT INTO ideas (id, project_id, goal, strategy, title, description, context, constraints, source_ids, extra,
           created_at)
         VALUES (@id, @projectId, @goal, @strategy, @title, @description, @context, @constraints, @source_ids,
           @extra, @created_at)`,
        { ...row, projectId: project.id },
      );
      return toIdea(store, { ...row, project: project.name });
    });
  });
}

const letters = (name: string | null) => name?.toLowerCase().replace(/[\s_-]/g, '');

/** Newest first. An imported idea may belong to no project, and is then listed in all. */
export function findIdeas(store: Store, span: Span, { goal, strategy }: ParsedInput<'idea.list'>): IdeaRow[] {
  return store
    .all<IdeaRow>(
      `${SELECT_IDEAS} WHERE ${IN_PROJECT_OR_GLOBAL} AND created_at >= @since
       ORDER BY created_at DESC, rowid DESC`,
      span,
    )
    .filter((row) => !goal || (row.goal || row.title).toLowerCase().includes(goal.toLowerCase()))
    .filter((row) => !strategy || letters(row.strategy) === letters(strategy));
}
