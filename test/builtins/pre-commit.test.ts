import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject } from '../install/init/support.ts';
import { createWorker } from '../support/agent-events.ts';
import { tools } from '../support/tools.ts';

const hook = (id, settings = {}) => ({
  id,
  name: id,
  language: 'system',
  entry: `./${id}`,
  files: '\\.txt$',
  ...settings,
});

test.for([
  ['prek', tools.prek],
  ['pre-commit', tools.preCommit],
])(
  "%s: a stop runs the project's hooks on the session's files, and a commit runs them once",
  async ([name, program], { skip }) => {
    if (!program) skip();
    const hooks = [
      hook('trim'),
      hook('lint'),
      hook('no-commit-to-branch', { entry: 'test -e on-a-branch', pass_filenames: false }),
    ];
    const box = await createProject({
      'CLAUDE.md': '',
      '.pre-commit-config.yaml': { repos: [{ repo: 'local', hooks }] },
      trim: '#!/bin/sh\ngrep -q " $" "$@" || exit 0\nperl -pi -e "s/ +$//" "$@"\nexit 1\n',
      lint: '#!/bin/sh\nprintf "%s\\n" "$@" >> ~/log\n! grep -H BAD "$@"\n',
      'old.txt': '',
      'mine.txt': '',
    });
    symlinkSync(program, join(box.home, name));
    box.env.PATH += `:${box.home}`;
    await box.run(name, ['install'], { reject: true });
    await box.agenthooks(['install'], { reject: true });
    await box.commitAll();
    box.write('mine.txt', "BAD, but a person's \n");

    const agent = createWorker(box);
    await agent.prompt();
    await agent.write('old.txt', 'fine\n');
    await agent.write('a new.txt', 'BAD\n');
    const { decision, reason } = await agent.stop();
    expect({ decision, reason }).toEqual({ decision: 'block', reason: expect.stringContaining('a new.txt:BAD') });
    expect(reason).not.toMatch(/Passed|mine\.txt/);
    expect(box.takeLog()).toEqual(['a new.txt', 'old.txt']);

    await agent.write('a new.txt', 'good \n');
    expect((await agent.stop()).decision).toBeUndefined();
    expect([box.read('a new.txt'), box.read('mine.txt')]).toEqual(['good\n', "BAD, but a person's \n"]);

    box.takeLog();
    box.write('on-a-branch', '');
    await box.git('add', 'old.txt', 'a new.txt');
    await box.git('commit', '-qm', 'Work');
    expect(box.takeLog()).toEqual(['a new.txt', 'old.txt']);
  },
);
