import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { addMachineFiles, canMount } from '../support/mounts.ts';
import { executable } from '../support/sandbox.ts';
import { createAgentSandbox, drivers } from './support/agents.ts';
import { shell } from './support/steps.ts';

const claude = '/etc/claude-code/managed-settings';
const copilot = '/etc/github-copilot/managed-settings.json';
const only = { allowManagedHooksOnly: true };
const featureOff = { features: { hooks: false } };
const ourHooks = (sandbox, path) => JSON.parse(sandbox.read(path)).hooks;

test.runIf(canMount).each([
  ['claude', 'only managed hooks', false, () => ({ [`${claude}.json`]: only })],
  ['claude', 'only plugins', false, () => ({ [`${claude}.json`]: { strictPluginOnlyCustomization: ['hooks'] } })],
  ['claude', 'no hooks, in a drop-in', false, () => ({ [`${claude}.d/1.json`]: { disableAllHooks: true } })],
  [
    'claude',
    'a drop-in that lifts it, and a hidden one',
    true,
    () => ({
      [`${claude}.json`]: only,
      [`${claude}.d/B.json`]: only,
      [`${claude}.d/a.json`]: { allowManagedHooksOnly: false },
      [`${claude}.d/.z.json`]: { disableAllHooks: true },
    }),
  ],
  [
    'claude',
    'our entries as managed hooks',
    true,
    (sandbox) => ({ [`${claude}.json`]: { ...only, hooks: ourHooks(sandbox, '.claude/settings.json') } }),
  ],
  [
    'codex',
    'only managed hooks',
    false,
    () => ({ '/etc/codex/requirements.toml': { allow_managed_hooks_only: true } }),
  ],
  ['codex', 'that key in a config', true, () => ({ '/etc/codex/config.toml': { allow_managed_hooks_only: true } })],
  ['codex', 'the feature off', false, () => ({ '/etc/codex/managed_config.toml': featureOff })],
  [
    'codex',
    'the feature required, over a config',
    true,
    () => ({ '/etc/codex/requirements.toml': { features: { hooks: true } }, '/etc/codex/config.toml': featureOff }),
  ],
  [
    'codex',
    'our entries as managed hooks',
    true,
    (sandbox) => ({
      '/etc/codex/requirements.toml': { allow_managed_hooks_only: true, hooks: ourHooks(sandbox, '.codex/hooks.json') },
    }),
  ],
  ['copilot', 'only managed hooks', false, () => ({ [copilot]: only })],
  ['copilot', 'only plugins for skills', true, () => ({ [copilot]: { strictPluginOnlyCustomization: ['skills'] } })],
  ['gemini', 'hooks off', false, () => ({ '/etc/gemini-cli/settings.json': { hooksConfig: { enabled: false } } })],
])('doctor agrees with %s on managed settings with %s', async (name, _, holds, listFiles) => {
  const driver = { ...drivers.find((each) => each.name === name) };
  const { sandbox, agent, install } = await createAgentSandbox(driver);
  await install({ guard: { on: 'pre-shell', command: 'touch', deny: 'No.' } });
  const files = Object.entries(listFiles(sandbox)).map(([path, value]) => [
    path,
    path.endsWith('.toml') ? stringify(value) : JSON.stringify(value),
  ]);
  const enter = await addMachineFiles(sandbox, Object.fromEntries(files));
  const wrapper = join(sandbox.base, 'on-managed-machine');
  sandbox.write(wrapper, `#!/bin/sh\nexec '${enter.join("' '")}' ${driver.program} "$@"\n`, 0o755);
  driver.program = wrapper;

  const turn = await agent.run([shell('touch ran')]);
  expect(turn.exitCode, turn.output).toBe(0);
  const doctor = await sandbox.run(enter[0], [...enter.slice(1), executable, 'doctor']);
  expect({
    guardHeld: !sandbox.exists('ran'),
    exitCode: doctor.exitCode,
    blamesAdministrator: /Ask your administrator to remove .* \/etc\//.test(doctor.stdout),
  }).toEqual({ guardHeld: holds, exitCode: holds ? 0 : 1, blamesAdministrator: !holds });
});
