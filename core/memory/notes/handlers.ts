import type { Handlers } from '../../base/operations/handlers.ts';
import { resolveProject, scopedProject } from '../../base/projects/scope.ts';
import { redact } from '../../base/redaction/redact.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { archiveNotes, changeNotes, refuseRepositoryNotes } from './changes.ts';
import { isSameTag, losesSecret, storedCues, storedKind, storedPaths, storedTags, withoutRoots } from './fields.ts';
import { mergeNotes, restoreNotes } from './merge.ts';
import { moveNotes } from './move.ts';
import { recordNote } from './record.ts';
import { keepSecrets, notesWithSecrets } from './secrets.ts';
import { supersedeNotes } from './supersede.ts';

export const noteHandlers = {
  'memory.record': recordNote,
  'memory.edit': ({ ids, content, kind, tags, addTags = [], removeTags = [], paths, cues }, call) => {
    if (content !== undefined && ids.length > 1) {
      throw new MioError('invalid_input', say('The text can be changed for one note at a time.'));
    }
    refuseRepositoryNotes(call.mio.store, ids);
    const here = scopedProject(call, {});
    const changes = changeNotes(call.mio, ids, (note) => {
      const root = here?.id === note.project_id ? here.root : null;
      const allTags: string[] = [...(tags ?? JSON.parse(note.tags)), ...addTags];
      return {
        content: content && withoutRoots(redact(content), root ? [root] : []),
        kind: kind && storedKind(kind),
        tags: storedTags(allTags.filter((tag) => !removeTags.some((removed) => isSameTag(tag, removed)))),
        paths: paths && storedPaths(paths, root),
        cues: cues && storedCues(cues),
      };
    });
    return losesSecret(content, kind, tags, addTags, paths, cues) ? { ...changes, redacted: true } : changes;
  },
  'memory.secrets': (_, { mio }) => ({ notes: notesWithSecrets(mio.store) }),
  'memory.keepSecrets': ({ ids }, { mio }) => keepSecrets(mio, ids),
  'memory.pin': ({ ids, pinned }, { mio }) => changeNotes(mio, ids, () => ({ pinned: Number(pinned) })),
  'memory.supersede': ({ ids, by }, { mio }) => supersedeNotes(mio, ids, by),
  'memory.move': ({ ids, scope, project }, call) =>
    moveNotes(call.mio, ids, scope === 'global' ? null : resolveProject(call, project).id),
  'memory.archive': ({ ids }, { mio }) => archiveNotes(mio, ids),
  'memory.restore': ({ ids }, { mio }) => restoreNotes(mio, ids),
  'memory.merge': ({ ids }, { mio }) => mergeNotes(mio, ids),
} satisfies Handlers;
