import { databaseTranscripts } from '../opencode/transcripts.ts';

export const transcripts = databaseTranscripts({ folders: /^$/, files: /^kilo(?:-[\w.-]+)?\.db$/ }, 'KILO_DB');
