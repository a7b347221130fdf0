import { expect, test } from 'vitest';
import { checkHook } from '../../../src/config/check-hook.ts';

const check = (run) => checkHook({ on: ['post-checkout'], run }).map(({ message }) => message);

test.each([
  'bash -o pipefail -ec "deploy {branch}"',
  `/bin/sh -c 'deploy '{branch}`,
  'sh -c "deploy $(basename {branch})"',
  '"$SHELL" -c "deploy {branch}"',
  'eval deploy {branch}',
  'bash <<END\ndeploy {branch}\nEND',
  'bash -e <<< "deploy {branch}"',
  'cat <<END | sh\ndeploy {branch}\nEND',
  'echo "cd x; deploy {branch}" | bash',
])('%j is refused, since a branch name could run as code', (run) => {
  expect(check(run)).toEqual([expect.stringContaining('would run {branch} as code')]);
});

test.each([
  `sh -c 'tool "$@"' sh {files}`,
  'sh -c "tool \\"\\$1\\"" sh {branch}',
  'sh -c true; tool {branch}',
  'bash deploy.sh {branch}',
  './notify.sh <<END\n{branch}\nEND',
  'bash notify.sh <<END\n{branch}\nEND',
  'echo {branch} | sh notify.sh',
  'echo {files} | shasum',
  'git show {commit}:setup.sh | sh',
])('%j passes the value as data', (run) => {
  expect(check(run)).toEqual([]);
});
