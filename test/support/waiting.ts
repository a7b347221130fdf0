import { setTimeout } from 'node:timers/promises';
import { readProcess } from '../../src/system/process/processes.ts';

// Generous, because it only ever runs out in a failing test.
const patienceMs = 60_000;

/**
 * Calls `condition` until it gives something truthy, and returns that. Each pause is as long as the call before it,
 * within bounds, so that a condition which starts a process does not take the core from what it waits for.
 */
export async function waitUntil(condition) {
  // Made first, so that its stack names the line that waited.
  const timeout = new Error(`waited ${patienceMs / 1000} s in vain for ${condition}`);
  const deadline = performance.now() + patienceMs;
  for (;;) {
    const startedAt = performance.now();
    const result = await condition();
    if (result) return result;
    if (startedAt > deadline) throw timeout;
    await setTimeout(Math.min(Math.max(performance.now() - startedAt, 20), 500));
  }
}

export const isRunning = (pid) => readProcess(Number(pid)) !== undefined;
