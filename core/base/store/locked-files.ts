/**
 * Whether SQLite holds locks on the file at this real path. Closing any descriptor of it drops all of the process's
 * locks, so code that opens paths that users name must ask first.
 */
export function isLockedFile(realPath: string): boolean {
  return /[\\/](?:mio\.db(?:-shm)?|run[\\/]runtime\.lock)$/.test(realPath);
}
