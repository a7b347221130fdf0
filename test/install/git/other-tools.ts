import { dirname, join } from 'node:path';
import { snapshot } from '../../support/git.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { tools } from '../../support/tools.ts';

const note = (name) => `echo ${name} >> "$HOME/ran"`;
const preCommitConfig = JSON.stringify({
  default_install_hook_types: ['pre-commit', 'pre-push'],
  repos: [
    {
      repo: 'local',
      hooks: [{ id: 'n', name: 'n', language: 'system', entry: `sh -c '${note('pre-commit')}'`, always_run: true }].map(
        (hook) => ({ ...hook, stages: ['pre-commit', 'pre-push'], pass_filenames: false }),
      ),
    },
  ],
});
const lefthookJobs = { jobs: [{ run: note('lefthook') }] };

/** How each real tool is configured and installed. Its hooks write its name, on commit and on push. */
export const otherTools = {
  'pre-commit': { program: tools.preCommit, args: ['install'], files: { '.pre-commit-config.yaml': preCommitConfig } },
  prek: { program: tools.prek, args: ['install'], files: { '.pre-commit-config.yaml': preCommitConfig } },
  lefthook: {
    program: tools.lefthook,
    args: ['install'],
    files: { 'lefthook.yml': JSON.stringify({ 'pre-commit': lefthookJobs, 'pre-push': lefthookJobs }) },
  },
  husky: {
    program: tools.husky && process.execPath,
    args: [tools.husky],
    files: { '.husky/pre-commit': note('husky'), '.husky/pre-push': note('husky') },
  },
  'git-lfs': { program: tools.gitLfs, args: ['install'], files: { '.gitattributes': '*.bin filter=lfs -text\n' } },
};

export const areInstalled = (names) => names.every((name) => name === 'us' || otherTools[name].program);

/** A repository with these tools' configs, ours, and a remote. The person has a script of their own on `ownHooks`. */
export async function createSharedRepository(names, ownHooks = ['pre-commit']) {
  const box = await createSandbox();
  for (const { files, program } of names.flatMap((name) => otherTools[name] ?? [])) {
    for (const [name, text] of Object.entries(files)) box.write(name, text);
    box.env.PATH += `:${dirname(program)}`;
  }
  box.write('agenthooks.yaml', JSON.stringify({ hooks: { us: { on: ['pre-commit', 'pre-push'], run: note('us') } } }));
  for (const hook of ownHooks) box.write(`.git/hooks/${hook}`, `#!/bin/sh\n${note('own')}\n`, 0o755);
  await box.git('init', '-q', '--bare', '../remote');
  await box.git('remote', 'add', 'origin', box.path('../remote'));
  await box.commitAll();
  await box.git('push', '-qu', '--no-verify', 'origin', 'main');

  let changes = 0;
  const observe = async (args) => {
    box.write(join(box.home, 'ran'), '');
    const { exitCode, all } = await box.run('git', args, { all: true });
    return { exitCode, output: all, ran: box.read(join(box.home, 'ran')).split('\n').filter(Boolean).sort() };
  };
  return {
    ...box,
    setUp: (name) =>
      name === 'us'
        ? box.agenthooks(['install'], { all: true })
        : box.run(otherTools[name].program, otherTools[name].args, { all: true }),
    commit: async () => {
      box.write('file.bin', `change ${++changes}`);
      await box.git('add', '-A');
      return observe(['commit', '-qm', 'Test']);
    },
    push: () => observe(['push', '-q']),
    hasUploaded: () =>
      box.exists('../remote/lfs/objects') && Object.keys(snapshot(box.path('../remote/lfs'))).length > 0,
  };
}
