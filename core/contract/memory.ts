import { z } from 'zod';
import type { Evidence } from './learning.ts';
import type { Sentence } from './message.ts';
import { MAX_CUES } from './note-limits.ts';
import { DOORS, idField, noInput, operation, projectField, scopeFields, USER_DOORS } from './operation.ts';
import { RECORD_TYPES } from './record-types.ts';
import type { Outcome, Turn, TurnStep, Verification } from './turns.ts';

export interface Note {
  id: string;
  content: string;
  kind: string;
  tags: string[];
  /** Globs, relative to the repository, of the files that this note is about. */
  paths: string[];
  /** Requests and symptoms, in other words than the note's, that should bring it up. */
  cues: string[];
  /** The project's name; null for a global note. */
  project: string | null;
  projectId: string | null;
  branch: string | null;
  host: string | null;
  sessionId: string | null;
  /** The file that it was read from, such as a host's own memory. */
  file?: string;
  /** Set on a note that follows a file in the repository's `.mio/notes/`. */
  repository?: true;
  pinned: boolean;
  archived: boolean;
  supersededBy: string | null;
  timestamp: string;
  updatedAt: string;
  /** The name of the machine that it was synced from. */
  machine?: string;
  /** Edits of the text, made elsewhere, that lost to this one. They stay until the user chooses. */
  otherTexts?: string[];
}

export interface RecordedNote extends Note {
  /** The note was there already, and this is the existing one. */
  duplicate: boolean;
  /** A secret was taken out of what was given. */
  redacted: boolean;
  /** Current notes that say much the same, which the new one may be meant to supersede. */
  similar: { id: string; content: string }[];
}

/** A command that failed, and what got rid of the error. */
export interface Fix {
  id: string;
  command: string;
  error: string;
  /** The edits and commands between the failure and the pass. */
  steps: TurnStep[];
  /** The command that worked in its place. */
  instead: string | null;
  /** The agent's own sentences on the cause and the change. */
  remarks: string[];
  /** One line on the cure, such as "edited src/db.ts; ran `npm install pg`. It said: The driver was missing." */
  summary: Sentence;
  /** False when no more is known than which files were edited. Such a fix is not given unasked. */
  saysCure: boolean;
  /** The turn in which the command passed. */
  turnId: string;
  project: string | null;
  projectId: string | null;
  branch: string | null;
  host: string;
  sessionId: string;
  timestamp: string;
}

/** All the times that one error was cured, or that one command was worked around. */
export interface Pitfall {
  /** How the command that keeps failing begins, and the one that works. Null once the first has worked again. */
  workaround: { plain: string; instead: string } | null;
  /** Oldest first. A quote is the command and its error. */
  evidence: Evidence[];
  sessions: number;
  /** How many sessions it was given to. */
  given: number;
}

export type RecordType = (typeof RECORD_TYPES)[number];

/** An optional field is left out when it is empty or false, or does not apply to the type. */
export interface SearchResult {
  id: string;
  type: RecordType;
  /** An excerpt around the words that matched. `memory.get` has the whole record. */
  content: string;
  project: string | null;
  branch: string | null;
  host: string | null;
  sessionId: string | null;
  timestamp: string;
  /** Falls along the list, and compares only within one search. 0 when browsing. */
  score: number;
  projectId?: string;
  kind?: string;
  tags?: string[];
  paths?: string[];
  pinned?: true;
  /** The note is the repository's, from `.mio/notes/`, and not the user's. */
  repository?: true;
  archived?: true;
  supersededBy?: string;
  /** A newer note among the results which says that what this one names was given up. */
  outdatedBy?: string;
  outcome?: Outcome;
  verification?: Verification;
  /** Set on a turn that was taken back by a rewind. */
  undone?: true;
  /** The record's files that have been changed or deleted since. */
  changedFiles?: string[];
  /** With `highlight`: where `content` matches the query, as start and end offsets in order. */
  highlights?: [start: number, end: number][];
}

export interface SearchPage {
  results: SearchResult[];
  /** The `offset` of the next page; null on the last. */
  next: number | null;
  /** With `count`. A query has none, since only its best matches are ever looked at. */
  total?: number;
}

export type OpenedRecord =
  | { type: 'note'; note: Note; supersedes: string[]; evidence: Evidence[]; changedFiles: string[] }
  | { type: 'turn'; turn: Turn; previous: string | null; next: string | null; changedFiles: string[] }
  | { type: 'fix'; fix: Fix; pitfall: Pitfall; changedFiles: string[] }
  | { type: 'session'; sessionId: string; turns: Turn[]; total: number };

export interface NoteChanges {
  /** The notes that changed, as they are now. */
  notes: Note[];
  unchanged: string[];
  notFound: string[];
  /** Set by an edit when a secret was taken out of what was given. */
  redacted?: true;
}

export interface Facet {
  name: string;
  count: number;
}

const content = () => z.string().trim().min(1).max(100_000);
const kind = () => z.string().trim().min(1).max(100);
const tags = () => z.array(z.string().trim().min(1).max(200)).max(100);
const paths = () => z.array(z.string().trim().min(1).max(500)).max(100);
const cues = () => z.array(z.string().trim().min(1).max(500)).max(MAX_CUES);
const ids = () => z.array(idField()).min(1).max(10_000);
const time = () => z.string().trim().min(1).max(100).optional();

export const memoryOperations = {
  'memory.record': operation<RecordedNote>()({
    summary: 'Keep a note for every agent.',
    effect: 'write',
    doors: DOORS,
    input: () =>
      z.strictObject({
        content: content(),
        kind: kind().default('note'),
        tags: tags().default([]),
        paths: paths().default([]),
        cues: cues().default([]),
        pinned: z.boolean().default(false),
        scope: z.enum(['project', 'global']).default('project'),
        project: projectField(),
        supersedes: z.union([idField(), z.array(idField()).max(100)]).optional(),
      }),
  }),
  'memory.search': operation<SearchPage>()({
    summary: 'Search notes, turns and fixes. An empty query lists the newest.',
    effect: 'read',
    doors: DOORS,
    input: () =>
      z.strictObject({
        ...scopeFields(),
        query: z.string().max(100_000).default(''),
        also: z.array(z.string().max(2000)).max(8).optional().describe('Other wordings of the query.'),
        limit: z.number().int().min(1).max(500).default(10),
        offset: z.number().int().min(0).max(1_000_000).default(0),
        scope: z.enum(['project', 'global']).optional().describe('Only project records, or only global notes.'),
        types: z.array(z.enum(RECORD_TYPES)).min(1).optional(),
        kind: kind().optional(),
        tags: tags().optional().describe('Notes that have all of these.'),
        host: z.string().min(1).max(200).optional(),
        since: time().describe('An ISO time or date, an age such as 7d, or words such as "last week".'),
        until: time(),
        pinned: z.boolean().optional().describe('Only pinned notes.'),
        archived: z.boolean().optional().describe('Only archived notes, which are otherwise left out.'),
        prefix: z.boolean().optional().describe('The last word is still being typed.'),
        highlight: z.boolean().optional(),
        count: z.boolean().optional().describe('With an empty query, also count all that the filters admit.'),
      }),
  }),
  'memory.get': operation<OpenedRecord>()({
    summary: 'Open a note, turn, fix or session by its id.',
    effect: 'read',
    doors: DOORS,
    input: () =>
      z.strictObject({
        id: idField(),
        offset: z.number().int().min(0).default(0).describe("How many of a session's turns to skip."),
        limit: z.number().int().min(1).max(1000).default(50),
      }),
  }),
  'memory.facets': operation<{ kinds: Facet[]; tags: Facet[]; hosts: Facet[] }>()({
    summary: 'Count the kinds, tags and hosts that a search can be narrowed to.',
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject(scopeFields()),
  }),
  'memory.edit': operation<NoteChanges>()({
    summary: "Change notes' text, kind, tags, paths or cues.",
    effect: 'write',
    doors: USER_DOORS,
    input: () =>
      z.strictObject({
        ids: ids(),
        content: content().optional().describe('For one note only.'),
        kind: kind().optional(),
        tags: tags().optional(),
        addTags: tags().optional(),
        removeTags: tags().optional(),
        paths: paths().optional(),
        cues: cues().optional(),
      }),
  }),
  'memory.pin': operation<NoteChanges>()({
    summary: 'Pin notes, so that every session starts with them, or unpin them.',
    effect: 'write',
    doors: USER_DOORS,
    input: () => z.strictObject({ ids: ids(), pinned: z.boolean().default(true) }),
  }),
  'memory.supersede': operation<NoteChanges>()({
    summary: 'Mark notes as replaced by another, or with null as current again.',
    effect: 'write',
    doors: DOORS,
    input: () => z.strictObject({ ids: ids(), by: idField().nullable() }),
  }),
  'memory.move': operation<NoteChanges>()({
    summary: 'Move notes to a project, or make them global.',
    effect: 'write',
    doors: DOORS,
    input: () =>
      z.strictObject({ ids: ids(), scope: z.enum(['project', 'global']).default('project'), project: projectField() }),
  }),
  'memory.secrets': operation<{ notes: Note[] }>()({
    summary: 'List the notes that an older Mio stored with a secret, as they would read without it.',
    effect: 'read',
    doors: USER_DOORS,
    input: noInput,
  }),
  'memory.redact': operation<NoteChanges>()({
    summary: 'Take the secrets out of notes for good, in the backups too.',
    effect: 'write',
    doors: USER_DOORS,
    input: () => z.strictObject({ ids: ids() }),
  }),
  'memory.keepSecrets': operation<{ kept: number }>()({
    summary: 'Leave notes as they are, and stop listing them as holding a secret.',
    effect: 'write',
    doors: USER_DOORS,
    input: () => z.strictObject({ ids: ids() }),
  }),
  'memory.archive': operation<NoteChanges>()({
    summary: 'Put notes out of search and recall, recoverably.',
    effect: 'write',
    doors: DOORS,
    input: () => z.strictObject({ ids: ids() }),
  }),
  'memory.restore': operation<NoteChanges>()({
    summary: 'Bring archived notes back.',
    effect: 'write',
    doors: DOORS,
    input: () => z.strictObject({ ids: ids() }),
  }),
};
