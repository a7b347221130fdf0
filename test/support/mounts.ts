import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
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

// A root of its own, because /Library cannot be mounted where the machine has none.
const mountMachineFiles = `mount -t tmpfs -o mode=755 root "$2"
for path in /*; do
  if [ -L "$path" ]; then cp -P "$path" "$2"; elif [ -d "$path" ]; then mkdir "$2$path"; mount --rbind "$path" "$2$path"; fi
done
mount -t overlay overlay -o "lowerdir=$1/etc:/etc" "$2/etc"
cp -R "$1/Library" "$2"`;

/** Like `createMounts`, for a machine that also has these files under /etc and /Library. */
export async function addMachineFiles(sandbox, files: Record<string, string | Buffer>): Promise<string[]> {
  const [extra, root] = ['machine', 'machine-root'].map((name) => join(sandbox.base, name));
  for (const path of [join(extra, 'etc'), join(extra, 'Library'), root]) mkdirSync(path, { recursive: true });
  for (const [path, content] of Object.entries(files)) sandbox.write(join(extra, path), content);
  const enter = await createMounts(sandbox, mountMachineFiles, extra, root);
  return [...enter, '/usr/sbin/chroot', root, 'env', '-C', sandbox.root];
}
