/** What a change can be about. Listeners learn only that a topic changed, and read the rest through operations. */
export type Topic =
  | 'projects'
  | 'memory'
  | 'turns'
  | 'observer'
  /** The positions in transcripts were moved back, so files that have not changed hold something to read. */
  | 'bookmarks'
  /** The model was installed or removed, or has read more records. */
  | 'model'
  | 'hosts'
  | 'injections'
  | 'jobs'
  | 'approvals'
  | 'watches'
  | 'events'
  | 'sessions'
  | 'wakes'
  | 'insights'
  | 'sync'
  | 'settings';
