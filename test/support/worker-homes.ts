import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isAlive } from '../../src/system/process/processes.ts';
import { readAddress, startMarkPath } from '../../src/warm/address.ts';
import { waitUntil } from './waiting.ts';

/** The state directory that a process with these variables uses. */
export const stateOf = ({ AGENTHOOKS_HOME, XDG_STATE_HOME, HOME = '' }) =>
  AGENTHOOKS_HOME || join(XDG_STATE_HOME || join(HOME, '.local', 'state'), 'agenthooks');

/** A worker that fails to start leaves its mark, so an old one is not waited for. */
export async function waitForStartingWorkers(state) {
  const isStarting = (home) => Date.now() - statSync(startMarkPath(home)).mtimeMs < 5000;
  await waitUntil(() => !listHomes(state).some((home) => attempt(() => isStarting(home))));
}

export async function endWorkers(state) {
  await waitForStartingWorkers(state);
  for (const home of listHomes(state)) {
    const worker = attempt(() => readAddress(home)?.worker);
    if (worker && isAlive(worker)) attempt(() => process.kill(worker.pid, 'SIGKILL'));
  }
}

const listHomes = (state) =>
  attempt(() => readdirSync(join(state, 'warm')).map((key) => join(state, 'warm', key))) ?? [];

/** Workers come and go meanwhile, and tests spoil the state on purpose. */
function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}
