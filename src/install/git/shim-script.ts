import { backupsFolder } from '../../git/backup/ownership.ts';
import { lookAheadFlag, lookAheadScript } from '../../git/look-ahead.ts';
import { hooksWithStdin } from '../../hooks/git/event-changes.ts';
import { idleFolder } from '../../hooks/git/idle-record.ts';
import { statePath } from '../../system/paths.ts';
import { quoteForShell } from '../../system/text.ts';
import { launcherPath } from '../launcher.ts';
import { chainedPathFile, shimsFolder } from './hooks-path.ts';

const lfsHooks = ['pre-push', 'post-checkout', 'post-commit', 'post-merge'];

/** Runs our hooks, then the hook that git would have run without us. With nothing to do, it starts no process. */
export function renderShim(hook: string): string {
  return [renderHeader(hook), findChainedHook(hook), findWork, runBoth(hook)].join('\n');
}

/** For a hook that we have no use for, but which someone else has. */
export function renderForwarder(hook: string): string {
  return [renderHeader(hook), findChainedHook(hook), 'run_chained "$@"\n'].join('\n');
}

function renderHeader(hook: string): string {
  return `#!/bin/sh
# Written by \`agenthooks install\`, and removed by \`agenthooks uninstall\`.
hook=${hook}
common=\${0%/${shimsFolder}/*}
`;
}

// Husky sets core.hooksPath at each `npm install`, so the value that ours overrides is read again after any change.
function findChainedHook(hook: string): string {
  // git-lfs cannot add its hooks where ours are, and a push without them would leave its objects behind.
  const lfs = `  [ -d "$common/lfs/objects" ] && command -v git-lfs >/dev/null && exec git lfs "$hook" "$@"\n`;
  return `cache=$common/${chainedPathFile}
if ! { [ "$cache" -nt "$common/config" ] && [ ! "$HOME/.gitconfig" -nt "$cache" ] &&
  [ ! "\${XDG_CONFIG_HOME:-$HOME/.config}/git/config" -nt "$cache" ] && IFS= read -r chained <"$cache"; }; then
  chained=$(git config --type=path --get-all core.hooksPath | sed '\\|/${shimsFolder}$|d' | sed '$!d')
  printf '%s\\n' "$chained" 2>/dev/null >"$cache"
fi
chained=\${chained:-$common/hooks}/$hook

run_chained() {
  [ -f "$chained" ] && [ -x "$chained" ] && exec "$chained" "$@"
${lfsHooks.includes(hook) ? lfs : ''}  exit 0
}
`;
}

const findWork = `git_directory=\${GIT_DIR:-.git}
if [ -f "$git_directory" ]; then
  IFS= read -r git_directory <"$git_directory"
  git_directory=\${git_directory#gitdir: }
fi
idle=$git_directory/${idleFolder}

modified_between() {
  [ -e "$1" ] && [ -e "$idle/$2" ] && [ ! "$1" -ot "$idle/$2" ] && [ ! "$1" -nt "$idle/$3" ]
}
is_idle() {
  [ "$AGENTHOOKS" != 0 ] && [ -e "$git_directory/HEAD" ] || return 0
  [ ! -d "$git_directory/${backupsFolder}" ] && [ -r "$idle/check" ] && . "$idle/check"
}
is_idle && run_chained "$@"
`;

function runBoth(hook: string): string {
  const sharesStdin = hooksWithStdin.includes(hook);
  const feed = sharesStdin ? `printf %s "\${input%.}" | ` : '';
  const looksAhead = hook === 'pre-commit';
  // Nothing is left to block once a `post-` hook runs, so a failure of ours does not cancel the other.
  const onFailure = hook.startsWith('post-') ? '' : ' || exit';
  const configHome = process.env.XDG_CONFIG_HOME;
  return `${looksAhead ? lookAheadScript : ''}run_ours() (
  # A git client with a window of its own does not have the variables of the shell that installed us.
  export AGENTHOOKS_HOME=${quoteForShell(statePath())}${configHome ? ` XDG_CONFIG_HOME=${quoteForShell(configHome)}` : ''}
  ah=${quoteForShell(launcherPath())}
  set -- run --provider git --event "$hook"${looksAhead ? ` ${lookAheadFlag}` : ''} -- "$@"
  [ -r "$ah" ] && . "$ah" && exit
  echo "agenthooks: $ah is missing, so no $hook hook ran. Run \\\`agenthooks install\\\` again." >&2
)

${sharesStdin ? 'input=$(cat; echo .)\n' : ''}${looksAhead ? 'look_ahead | ' : feed}run_ours "$@"${onFailure}
${feed}run_chained "$@"
`;
}
