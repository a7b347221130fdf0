import { checks } from '../../../src/builtins/checks/table.ts';
import { createSandbox } from '../../support/sandbox.ts';

export const allChecks = Object.keys(checks);

/** A repository whose first commit holds these files, and a config with every check unless it says otherwise. */
export async function createChecked(config = {}, files = {}) {
  const box = await createSandbox();
  for (const [name, content] of Object.entries(files)) box.write(name, content);
  await box.install(`${JSON.stringify({ use: allChecks, ...config })}\n`);
  await box.commitAll();
  return {
    ...box,
    stage: async (staged, unstaged = {}) => {
      for (const [name, content] of Object.entries(staged)) box.write(name, content);
      await box.git('add', '-A');
      for (const [name, content] of Object.entries(unstaged)) box.write(name, content);
    },
    commit: (args = [], options = {}) => box.run('git', ['commit', '-q', '-m', 'test: a', ...args], options),
    show: async (object) => (await box.run('git', ['show', object], { stripFinalNewline: false })).stdout,
    /** Each hook's result by its name, from a typed `run pre-commit`. */
    check: async (args = [], options = {}) => {
      const { stdout, stderr } = await box.agenthooks(['run', 'pre-commit', '--json', ...args], options);
      if (!stdout) throw new Error(stderr);
      return Object.fromEntries(JSON.parse(stdout).hooks.map((hook) => [hook.name, hook]));
    },
  };
}

/** The `file` or `file:line` of every problem, by the check that failed for it. */
export function listPlaces(results) {
  const failed = Object.values(results).filter(({ status }) => status !== 'passed');
  return Object.fromEntries(failed.map(({ name, output, cause }) => [name, output.match(/^.*?(?=: )/gm) ?? cause]));
}
