import { availableParallelism, totalmem } from 'node:os';
import { defineConfig } from 'vitest/config';

const cores = availableParallelism();
const gibibytes = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) / 2 ** 30;

/** How many test files run at once: so many for each core, as far as memory allows. */
const countWorkers = (perCore: number, gibibytesEach: number) =>
  Math.max(1, Math.floor(Math.min(cores * perCore, gibibytes / gibibytesEach)));

// Tests of the executable often wait for a process or a time limit, and another file can use the core meanwhile.
const productWorkers = countWorkers(2, 1);

const common = {
  // Only a failing test waits this long, so the limits allow for a slow, busy machine.
  testTimeout: 300_000,
  hookTimeout: 120_000,
  // A worker keeps its modules from file to file, which saves starting a process and loading them for each.
  isolate: false,
  unstubEnvs: true,
};

export default defineConfig({
  test: {
    // Projects with different numbers of workers must run one after another, in the order of `groupOrder`.
    projects: [
      {
        name: 'unit',
        include: ['test/unit/**/*.test.ts'],
        setupFiles: ['test/unit/support/setup.ts'],
        maxWorkers: countWorkers(1, 0.5),
      },
      {
        name: 'product',
        include: ['test/**/*.test.ts'],
        exclude: ['test/{agents,unit}/**'],
        maxWorkers: productWorkers,
      },
      {
        name: 'sweeps',
        include: ['test/**/*.sweep.test.ts'],
        provide: { isWholeSweep: true },
        // One test may be a hundred commits.
        testTimeout: 900_000,
        maxWorkers: productWorkers,
      },
      { name: 'agents', include: ['test/agents/**/*.test.ts'], maxWorkers: countWorkers(1.5, 2) },
    ].map((project, groupOrder) => ({ test: { ...common, ...project, sequence: { groupOrder } } })),
  },
});
