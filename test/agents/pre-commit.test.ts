import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tools } from '../support/tools.ts';
import { createAgentSandbox, drivers } from './support/agents.ts';
import { say, shell, write } from './support/steps.ts';

const claude = drivers.find(({ name }) => name === 'claude');
const program = tools.prek ?? tools.preCommit;

test.runIf(program)(
  "after a bare install, Claude's stop runs the project's pre-commit hooks, and its commit once",
  async () => {
    const { sandbox, agent, model } = await createAgentSandbox(claude);
    const lint = { id: 'lint', name: 'lint', language: 'system', entry: './lint', files: '\\.txt$' };
    sandbox.write('.pre-commit-config.yaml', JSON.stringify({ repos: [{ repo: 'local', hooks: [lint] }] }));
    sandbox.write('lint', '#!/bin/sh\necho "$@" >> ../linted\n! grep -H BAD "$@"\n', 0o755);
    sandbox.write('CLAUDE.md', '');
    symlinkSync(program, join(sandbox.home, tools.prek ? 'prek' : 'pre-commit'));
    sandbox.env.PATH += `:${sandbox.home}`;
    await sandbox.run(program, ['install'], { reject: true });
    await sandbox.agenthooks(['install'], { reject: true });
    await sandbox.commitAll();
    sandbox.write('persons.txt', 'BAD\n');

    const first = await agent.run([
      write('new.txt', 'BAD\n'),
      say('Finished.'),
      shell('echo good > new.txt'),
      say('Repaired.'),
    ]);
    expect(first.answer, first.output).toBe('Repaired.');
    expect(model.requests[2].text).toContain('new.txt:BAD');
    expect(sandbox.read('../linted')).toBe('new.txt\nnew.txt\n');

    sandbox.write('../linted', '');
    await agent.run([shell('git add new.txt && git commit -qm Work')], { resume: first.sessionId });
    expect(await sandbox.git('log', '-1', '--format=%s')).toBe('Work');
    expect(sandbox.read('../linted')).toBe('new.txt\n');
  },
);
