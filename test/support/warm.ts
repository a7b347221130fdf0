import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isAlive } from '../../src/system/process/processes.ts';
import { readAddress, workerKey } from '../../src/warm/address.ts';
import { queryState } from './database.ts';
import { executable } from './sandbox.ts';
import { waitUntil } from './waiting.ts';

/** Looks at a sandbox's warm worker from outside. */
export function watchWarmWorker(sandbox, program = executable) {
  const home = join(sandbox.state, 'warm', workerKey(program));
  const find = () => {
    const address = readAddress(home);
    return address && isAlive(address.worker) ? { ...address.worker, directory: join(home, address.id) } : undefined;
  };
  const select = (sql) => queryState(sandbox.state, sql);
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
