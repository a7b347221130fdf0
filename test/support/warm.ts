import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { onTestFinished } from 'vitest';
import { readAddress, workerKey } from '../../src/hooks/warm/address.ts';
import { isAlive } from '../../src/system/processes.ts';
import { executable } from './sandbox.ts';
import { waitUntil } from './waiting.ts';

/** Turns the worker on in a sandbox, and ends it with the test. */
export function enableWarmWorker(sandbox, program = executable) {
  sandbox.env.AGENTHOOKS_WARM = '1';
  const home = join(sandbox.state, 'warm', workerKey(program));
  const find = () => {
    const address = readAddress(home);
    return address && isAlive(address.worker) ? { ...address.worker, directory: join(home, address.id) } : undefined;
  };
  onTestFinished(() => {
    // One that is still starting leaves when it finds the sandbox gone.
    const worker = find();
    if (worker) process.kill(worker.pid, 'SIGKILL');
  });
  const select = (sql) => {
    if (!existsSync(join(sandbox.state, 'state.db'))) return [];
    const database = new DatabaseSync(join(sandbox.state, 'state.db'), { timeout: 30_000 });
    try {
      return database.prepare(sql).all();
    } finally {
      database.close();
    }
  };
  return {
    home,
    find,
    select,
    ready: () => waitUntil(find),
    /** Changes with each call that a worker answers. */
    readAnswers: () => JSON.stringify(select('SELECT slot, number FROM warm_replies')),
    hasLapsed: () => statSync(join(find().directory, 'lease')).mtimeMs < Date.now() - 1000,
    listClaims: () => readdirSync(find().directory).filter((name) => /^\d+$/.test(name)),
  };
}
