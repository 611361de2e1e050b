import { join } from 'node:path';
import type { Handlers } from '../../base/operations/handlers.ts';
import { projectById } from '../../base/projects/identity.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import type { Mio } from '../../base/store/mio.ts';
import { MioError } from '../../contract/errors.ts';
import type { Unworded } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import type { SharingRepository } from '../../contract/sharing.ts';
import { notesFolder } from '../../memory/repository-notes/folder.ts';
import { followRepositories } from '../../memory/repository-notes/follow.ts';
import { isTrusted, setTrust } from '../../memory/repository-notes/trust.ts';
import { isPerson } from '../../supervision/approvals/authorize.ts';
import { checkoutFor } from './checkout.ts';

interface FolderRow {
  root: string;
  projectId: string;
  problems: string;
}

function describeFolder(mio: Mio, { root, projectId, problems }: FolderRow): Unworded<SharingRepository> {
  const notes = mio.store.all<{ id: string; name: string; kind: string; content: string }>(
    `SELECT id, name, kind, content FROM shared_files AS file JOIN notes ON id = note_id
     WHERE root = ? AND file.project_id = ? ORDER BY name`,
    root,
    projectId,
  );
  return {
    projectId,
    project: projectById(mio.store, projectId)?.name ?? projectId,
    root,
    trusted: isTrusted(mio, root),
    notes: notes.map(({ name, ...note }) => ({ ...note, file: join(notesFolder(root), name) })),
    problems: JSON.parse(problems),
  };
}

export const sharingHandlers = {
  'share.write': async (input, call) => ({ files: (await import('./write.ts')).shareNotes(input, call) }),
  'share.status': (scope, call) => {
    const { mio } = call;
    const place = scopedProject(call, scope);
    followRepositories(mio, place);
    // Of a project's checkouts, the one with the shortest path is seldom a passing worktree.
    const folders = mio.store.all<FolderRow>(
      `SELECT root, project_id AS projectId, problems, min(length(root)) FROM shared_folders
       WHERE (@id IS NULL OR project_id = @id) AND (@root IS NULL OR root = @root) GROUP BY project_id ORDER BY root`,
      { id: place?.id ?? null, root: place?.root ?? null },
    );
    return { repositories: folders.map((folder) => describeFolder(mio, folder)) };
  },
  'share.trust': ({ project, trusted }, call) => {
    if (trusted && !isPerson(call.caller)) {
      throw new MioError('denied', say("Only the user can trust a repository: in Mio's window, or at a terminal."));
    }
    const root = checkoutFor(call, project);
    setTrust(call.mio, root, trusted);
    return { root, trusted };
  },
} satisfies Handlers;
