import { once } from 'node:events';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';

const asRoot = process.getuid() === 0;
const unshare = asRoot ? ['-m'] : ['-rm'];

/** Whether this system lets a test have mounts of its own. Tests that need them skip otherwise. */
export const canMount = !(await execa('unshare', [...unshare, 'mount', '-t', 'tmpfs', 'x', '/tmp'], { reject: false }))
  .failed;

/**
 * Runs `script` in a mount namespace that lasts as long as the test. Returns the words to put before a command so that
 * it runs in there, in the repository.
 */
export async function createMounts(sandbox, script: string, ...args: string[]): Promise<string[]> {
  const holder = sandbox.run('unshare', [...unshare, 'sh', '-ec', `${script}\necho; exec sleep 600`, 'sh', ...args]);
  onTestFinished(async () => {
    holder.kill();
    await holder;
  });
  const ended = await Promise.race([once(holder.stdout, 'data').then(() => undefined), holder]);
  if (ended) throw new Error(`could not mount: ${ended.stderr}`);
  const user = asRoot ? [] : ['--user', '--preserve-credentials'];
  return ['nsenter', `--target=${holder.pid}`, ...user, '--mount', 'env', '-C', sandbox.root];
}
