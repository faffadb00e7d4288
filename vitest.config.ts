import { defineConfig } from 'vitest/config';
import { workerEnvironment } from './electron/engine/jobs/workerEnvironment.ts';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/seed.ts'],
    // These only catch a hang: real networks run here, on as few as two shared cores.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
    // Some tests run networks in their own process. Each has a core, and more threads would only take turns on it.
    env: workerEnvironment({ threads: 1 }),
  },
});
