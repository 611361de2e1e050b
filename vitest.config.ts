import { defineConfig } from 'vitest/config';
import { POSIX_ONLY } from './test/platforms/posix-only.ts';

// Tests start real processes, which a busy machine slows down. No test asserts on elapsed time.
const common = {
  setupFiles: ['test/support/isolate.ts'],
  testTimeout: 90_000,
  hookTimeout: 90_000,
  expect: { poll: { timeout: 30_000, interval: 50 } },
};

// Node runs these files as they are, which saves each worker seconds. Only the core tests need Vite, for the renderer's JSX.
const native = { ...common, experimental: { viteModuleRunner: false, nodeLoader: false } };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...common,
          name: 'core',
          // Loading all of core/ anew for each file costs seconds a file.
          isolate: false,
          globalSetup: 'test/support/fetch-model.ts',
          include: ['test/**/*.test.ts'],
          exclude: ['test/{desktop,real-hosts,packaged}/**', ...POSIX_ONLY],
        },
      },
      {
        test: {
          ...native,
          name: 'desktop',
          globalSetup: 'test/support/fetch-electron.ts',
          include: ['test/desktop/**/*.test.ts'],
        },
      },
      {
        test: {
          ...native,
          name: 'hosts',
          isolate: false,
          include: ['test/real-hosts/**/*.test.ts'],
          testTimeout: 240_000,
        },
      },
      {
        test: {
          ...native,
          name: 'package',
          globalSetup: 'test/support/fetch-electron.ts',
          include: ['test/packaged/**/*.test.ts'],
          hookTimeout: 300_000,
        },
      },
    ],
    maxWorkers: 3,
  },
});
