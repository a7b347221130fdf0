import { defineConfig } from 'vitest/config';

// Only a failing test waits this long, so the limits allow for a slow, busy machine.
const limits = { testTimeout: 300_000, hookTimeout: 60_000 };
// Most tests race real processes. CI repeats a failure, and the report names each test that needed it.
const retry = process.env.CI ? 2 : 0;

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'product', include: ['test/**/*.test.ts'], exclude: ['test/agents/**'], ...limits, retry } },
      { test: { name: 'agents', include: ['test/agents/**/*.test.ts'], ...limits, retry } },
    ],
    maxWorkers: 2,
  },
});
