import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'product', include: ['test/**/*.test.ts'], exclude: ['test/agents/**'], testTimeout: 120_000 } },
      { test: { name: 'agents', include: ['test/agents/**/*.test.ts'], testTimeout: 240_000 } },
    ],
    maxWorkers: 2,
  },
});
