import { expect, test } from 'vitest';
import { ancestors, isAlive, readProcess } from '../../../src/system/process/processes.ts';

test('a pid with another start time is another process', () => {
  const self = readProcess(process.pid);
  expect(isAlive(self)).toBe(true);
  expect(isAlive({ pid: process.pid, started: `${self.started}0` })).toBe(false);
  expect(ancestors().next().value.pid).toBe(process.ppid);
});
