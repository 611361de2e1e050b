/**
 * The test files that Windows skips whole, as they run `/bin/sh`, compare file modes or expect a POSIX launcher.
 * There `checks.ts` installs, runs hooks and uninstalls instead.
 */
export const POSIX_ONLY = process.platform === 'win32' ? ['test/manage/install/{install,doctor,launcher}.test.ts'] : [];
