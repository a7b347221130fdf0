// Runs a command in a network namespace that has loopback alone, where the system allows one.
// With AGENTHOOKS_TEST_SH, the program that it names is /bin/sh for that command, or nothing runs.
import { realpathSync } from 'node:fs';
import { execa } from 'execa';

const shell = realpathSync(process.env.AGENTHOOKS_TEST_SH || '/bin/sh');
const replacesShell = shell !== realpathSync('/bin/sh');
const [namespaces, mount] = replacesShell ? ['nm', 'mount --bind "$0" /bin/sh && '] : ['n', ''];
const enter = ['sh', '-c', `ip link set lo up && ${mount}exec "$@"`, shell];
const wrappers = [
  ['unshare', `-${namespaces}`, ...enter],
  ['unshare', `-r${namespaces}`, ...enter],
];

const wrapper = await findWorkingWrapper();
if (replacesShell && !wrapper) {
  console.error(`AGENTHOOKS_TEST_SH: cannot put ${shell} at /bin/sh. That takes Linux, \`ip\` and \`unshare -rnm\`.`);
  process.exit(1);
}
const [program = 'true', ...args] = [...(wrapper ?? []), ...process.argv.slice(2)];
const { exitCode } = await execa(program, args, { stdio: 'inherit', reject: false, preferLocal: true });
process.exitCode = exitCode ?? 1;

async function findWorkingWrapper(): Promise<string[] | undefined> {
  for (const wrapper of wrappers) {
    const probe = await execa('env', [...wrapper, 'true'], { reject: false });
    if (!probe.failed) return wrapper;
  }
  return undefined;
}
