export const dangerous = {
  on: 'pre-shell',
  command: ['git push --force|-f', 'rm -r|-R|--recursive -f|--force'],
  deny: 'No.',
};
export const denied = [
  'git push origin main --force',
  'git -C x push -f',
  'npm test && FOO=1 git push -fu origin x',
  "bash -c 'rm -rf x'",
  'sudo rm -fr x',
  'ENV /BIN/Rm -rf x',
  'ls | xargs rm -rf',
  'echo $(rm -r -f x)',
];
export const allowed = [
  'git push --force-with-lease',
  'git push && [ -f x ]',
  'git commit -m "git push --force"',
  "git commit -F - <<'END'\nrm -rf x\nEND",
  'grep -r "rm -rf" .',
  'rm -r x',
];
