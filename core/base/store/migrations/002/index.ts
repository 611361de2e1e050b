import type { Migration } from '../../migrate.ts';
import { upgradeData } from './data.ts';
import { upgradeFixes } from './fixes.ts';
import { upgradeHomes } from './homes.ts';
import { upgradeHosts } from './hosts.ts';
import { upgradeNoteFiles } from './note-files.ts';
import { upgradeNotes } from './notes.ts';
import { upgradeOutcomes } from './outcomes.ts';
import { upgradeProjects } from './projects.ts';
import { upgradeRedaction } from './redaction.ts';
import { upgradeRules } from './rules.ts';
import { upgradeSharing } from './sharing.ts';
import { upgradeStacks } from './stacks.ts';
import { upgradeSupervision } from './supervision.ts';
import { upgradeSync } from './sync.ts';
import { upgradeTurns } from './turns.ts';
import { upgradeVectors } from './vectors.ts';

export const secondSchema: Migration = {
  // An older sidecar would store what this version redacts or keeps out.
  oldestWriter: 2,
  apply(db) {
    upgradeProjects(db);
    upgradeHosts(db);
    upgradeNotes(db);
    upgradeNoteFiles(db);
    upgradeSharing(db);
    upgradeTurns(db);
    upgradeVectors(db);
    upgradeOutcomes(db);
    upgradeFixes(db);
    upgradeRules(db);
    upgradeSupervision(db);
    upgradeHomes(db);
    upgradeStacks(db);
    upgradeData(db);
    upgradeRedaction(db);
    upgradeSync(db);
  },
};
