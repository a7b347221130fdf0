import { expect, test } from 'vitest';
import { openTerminal } from '../../../agents/support/terminal.ts';
import { hasProgram } from '../../../support/git.ts';
import { createProject } from '../support.ts';

test.runIf(hasProgram('tmux'))('converted prompts are asked on the terminal, and their answers count', async () => {
  const box = await createProject({
    ask: '#!/bin/sh\nprintf "%s? " "$1"\nread -r answer\necho "$answer" >> "$2"\n',
    'lefthook.yml': { 'pre-commit': { jobs: [{ run: './ask Ready ~/log', interactive: true }] } },
    '.husky/prepare-commit-msg': 'exec < /dev/tty && ./ask Subject "$1" || true\n',
  });
  expect((await box.init('--convert')).leftovers).toEqual([]);
  await box.agenthooks(['install']);
  await box.git('add', '-A');
  const terminal = await openTerminal(box, 'git commit -q -m Start; echo "Ended $?"; cat', /Ready\?/);
  await terminal.type('yes\n');
  await terminal.shows('Subject?');
  await terminal.type('feat: typed\n');
  await terminal.shows('Ended 0');
  expect(box.takeLog()).toEqual(['yes']);
  expect(await box.git('log', '--format=%B')).toBe('Start\nfeat: typed\n');
});
