import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox.ts';
import { addAgent, drivers } from './support/agents.ts';

test('the first install wires the agents that have had a session, and names those that are only installed', async () => {
  const sandbox = await createSandbox();
  sandbox.env.XDG_DATA_HOME = `${sandbox.home}/data [1]`;
  const agents = new Map();
  for (const driver of drivers) agents.set(driver.name, await addAgent(sandbox, driver));
  for (const { program } of drivers) await sandbox.run(program, ['--version'], { reject: true });
  const detect = async () => JSON.parse((await sandbox.agenthooks(['init', '--dry-run', '--json'])).stdout).providers;
  expect(await detect()).toEqual([]);

  const used = ['claude', 'codex'];
  for (const name of used) await agents.get(name).run();
  const { stdout } = await sandbox.agenthooks(['install'], { reject: true });
  const unused = [...agents.keys()].filter((name) => !used.includes(name));
  expect(/left out: (.*?)\. To add one/.exec(stdout)[1].split(', ').sort()).toEqual(unused.toSorted());
  const written = (await sandbox.git('status', '--porcelain')).split('\n');
  expect(written).toEqual(['?? .claude/', '?? .codex/', '?? agenthooks.yaml']);
  const doctor = await sandbox.agenthooks(['doctor']);
  expect([doctor.exitCode, doctor.stdout.match(/[✗!].*/g)]).toEqual([0, null]);

  for (const name of unused) await agents.get(name).run();
  const { providers } = JSON.parse((await sandbox.agenthooks(['doctor', '--json'])).stdout);
  const unlisted = providers.filter(({ findings }) => findings.some(({ problem }) => problem.startsWith('You use it')));
  expect(unlisted.map(({ name }) => name).sort()).toEqual(unused.toSorted());
});
