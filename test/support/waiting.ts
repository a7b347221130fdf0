import { vi } from 'vitest';
import { readProcess } from '../../src/system/process/processes.ts';

/** Generous, because it only ever runs out in a failing test. */
export const waitUntil = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 50 });

export const isRunning = (pid) => readProcess(Number(pid)) !== undefined;
