/** Reads a table whose keys may list several names, separated by commas. */
export function indexByName<Value>(table: Record<string, Value>): Map<string, Value> {
  return new Map(Object.entries(table).flatMap(([names, value]) => names.split(', ').map((name) => [name, value])));
}

export const SHELLS = 'sh, bash, zsh, dash, ash, ksh, mksh, fish, csh, tcsh';

/** Programs whose first operand selects what they do. */
export const SUBCOMMAND_PROGRAMS = new Set(
  'git gh npm pnpm bun uv pip pip3 poetry cargo go docker podman kubectl helm terraform tofu brew systemctl'.split(' '),
);

/** Programs for which `-name` is one option and not four. */
export const UNCLUSTERED_PROGRAMS = new Set(
  'find go java terraform tofu openssl ffmpeg gcc clang xcodebuild'.split(' '),
);

/** Options that take a value, by program or by program and subcommand. After `?`, it can only be attached: `-uno`. */
const VALUE_OPTIONS = indexByName({
  git: '-C -c --git-dir --work-tree --namespace --config-env --attr-source',
  'git commit':
    '-m -F -C -c -t -u? -S? --message --file --author --date --template --trailer --fixup --squash --cleanup ' +
    '--reuse-message --reedit-message',
  'git push': '-o --push-option --repo --receive-pack --exec',
  'git merge, git pull': '-m -F -s -X -S? --message --file --strategy --strategy-option',
  'git rebase': '-x -s -X -S? --exec --onto --strategy --strategy-option',
  'git tag, git stash, git notes': '-m -F --message --file',
  'git checkout, git switch, git worktree': '-b -B -c -C --create --orphan',
  'git restore': '-s --source',
  'git clean': '-e --exclude',
  'git log, git show, git diff': '-n -S -G -L --grep --author',
  'grep, git grep': '-e -f -m -A -B -C --regexp --file',
  rg: '-e -f -g -t -m -A -B -C --regexp --glob',
  sed: '-e -f -i? --expression --file',
  curl: '-X -H -d -F -o -u -A -T --request --header --data --output',
  find: '-name -iname -path -ipath -regex -type -perm -printf',
  gh: '-R --repo',
  'gh pr, gh issue': '-R -b -t -S --repo --body --title --search',
  'docker, podman': '-H -c --host --context',
  'kubectl, helm': '-n --namespace --context --kubeconfig',
  npm: '-w -C --workspace --prefix',
  'npx, pnpx, bunx, npm exec, npm x, pnpm dlx, yarn dlx, bun x': '-p -c -w --package --call --workspace',
  'pnpm, pnpm exec': '-C -F --dir --filter',
  yarn: '--cwd',
  'uv, uv run, uvx':
    '-p -w --python --with --with-requirements --from --project --directory --package --extra --group --env-file',
  'poetry, poetry run': '-C -P --directory --project',
  'python, python3': '-c -W -X',
  sudo: '-u -g -h -p -r -t -C -D -R -T -U --user --group --host --prompt --role --type --chdir --chroot --close-from',
  doas: '-u -a -C',
  su: '-c -s -g -G -w --command --shell --group',
  env: '-u -a -C -P -S --unset --argv0 --chdir --split-string',
  exec: '-a',
  time: '-f -o --format --output',
  nice: '-n --adjustment',
  ionice: '-c -n --class --classdata',
  'timeout, gtimeout': '-k -s --kill-after --signal',
  stdbuf: '-i -o -e --input --output --error',
  caffeinate: '-t -w',
  chroot: '--userspec --groups',
  strace: '-e -o -p -s -u -E -P',
  xargs:
    '-a -d -n -s -E -I -J -L -P -R -S -e? -i? -l? --arg-file --delimiter --max-args --max-chars --max-procs ' +
    '--process-slot-var',
  parallel: '-a -d -j -n -I -N -P --arg-file --delimiter --jobs --max-args --halt --timeout',
  watch: '-n -q -d? --interval --equexit',
  flock: '-c -w -E --command --wait --timeout --conflict-exit-code',
  [SHELLS]: '-o -O --rcfile --init-file',
});

export function getValueOptions(name: string): string[] {
  return VALUE_OPTIONS.get(name)?.split(' ') ?? [];
}
