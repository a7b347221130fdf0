// Runs a command in a network namespace that has loopback alone, where the system allows one.
import { execa } from 'execa';

const loopbackOnly = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
const wrappers = [
  ['unshare', '-n', ...loopbackOnly],
  ['unshare', '-rn', ...loopbackOnly],
];

const [program = 'true', ...args] = [...(await findWorkingWrapper()), ...process.argv.slice(2)];
const { exitCode } = await execa(program, args, { stdio: 'inherit', reject: false, preferLocal: true });
process.exitCode = exitCode ?? 1;

async function findWorkingWrapper(): Promise<string[]> {
  for (const wrapper of wrappers) {
    const probe = await execa('env', [...wrapper, 'true'], { reject: false });
    if (!probe.failed) return wrapper;
  }
  return [];
}
