import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/seed.ts'],
    // These only catch a hang: real networks run here, on as few as two shared cores.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
    // Each worker has a core, and TensorFlow's threads would only take turns on it.
    env: { TF_NUM_INTRAOP_THREADS: '1', TF_NUM_INTEROP_THREADS: '1' },
  },
});
