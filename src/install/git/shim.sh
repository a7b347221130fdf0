# What git runs for a hook: first our hooks, then those that git would have run without us. With nothing to do, it starts
# no process. It holds nothing of one machine, so it serves wherever the clone is moved or mounted.
#
# shim-script.ts puts look-ahead.sh and these parameters in front:
#   hook          The name of the git hook
#   ah_when       When our hooks may have work: `unless-idle`, `never`, or `displaced`
#   ah_watched    For `displaced`: the hooks to watch
#   ah_forwards   Set if the shim is in our own directory, and so also calls the hook that git would find without it
#   ah_has_stdin  Set if git gives this hook input
#   ah_is_lfs     Set if git-lfs needs this hook
# shellcheck shell=sh disable=SC2154 # The parameters.

# A script that we call may in turn call a renamed copy of this shim, and so itself. Such a copy does nothing.
case $0 in */hooks/"$hook" | */hooks/"$hook".legacy) ;; *) [ "$AGENTHOOKS_SHIM" != "$hook" ] || exit 0 ;; esac

here=${0%/*}
git_directory=${GIT_DIR:-.git}
if [ -f "$git_directory" ]; then
  IFS= read -r git_directory <"$git_directory"
  git_directory=${git_directory#gitdir: }
fi
common=$git_directory
[ ! -f "$common/commondir" ] || common=$common/../..

# `feed` runs a command with git's input, which is read once and then given to each.
if [ -n "$ah_has_stdin" ]; then
  input=
  feed() {
    [ -n "$input" ] || input=$(cat; echo .)
    # A hook need not read its input. Recent versions of git ignore SIGPIPE, and so `printf` would complain.
    printf %s "${input%.}" 2>/dev/null | "$@"
  }
else
  feed() { "$@"; }
fi

# `run` ends the shim when a command fails. A `post-` hook has nothing left to block, so there the others still run.
failure=0
case $hook in
  post-*) run() { feed "$@" || failure=$?; } ;;
  *) run() { feed "$@" || exit; } ;;
esac

# Exports the variables that `install` saw in the caller's own home, or else in another of the same user. See homes.ts.
# shellcheck disable=SC1090,SC2015,SC2154,SC3013 # Each file assigns $home, $state and $config, or is skipped. Every sh has -O.
choose_home() {
  found=
  for each in "$common/agenthooks/homes"/*; do
    [ -r "$each" ] && . "$each" || continue
    [ "$home" = "$HOME" ] && found=$each && break
    [ -O "$state/launcher" ] && found=$each
  done
  if [ -n "$found" ]; then
    . "$found"
    export AGENTHOOKS_HOME="$state"
    [ -z "$config" ] || export XDG_CONFIG_HOME="$config"
  fi
}

# Runs our hooks through the launcher. Status 2 means that the launcher is missing or was cut short: a shell exits with
# 2 over a broken script, and the executable never does here.
run_ours() (
  choose_home
  ah=${AGENTHOOKS_HOME:-${XDG_STATE_HOME:-$HOME/.local/state}/agenthooks}/launcher ah_whole=
  set -- -- "$@"
  [ "$hook" != pre-commit ] || set -- --look-ahead "$@"
  set -- run --provider git --event "$hook" "$@"
  # shellcheck disable=SC1090 # The launcher is checked by itself.
  [ -r "$ah" ] && . "$ah"
  [ -n "$ah_whole" ] || exit 2
)

check_ours() {
  if [ "$hook" = pre-commit ]; then look_ahead | run_ours "$@"; else run_ours "$@"; fi
  status=$?
  [ $status = 2 ] || return $status
  echo "agenthooks: it is not installed here, or its launcher is damaged, so no $hook hook ran. Run \`agenthooks install\`." >&2
}

# Whether a file's time lies between those of two files in $idle. The idle record calls it.
# shellcheck disable=SC3013 # Every sh has -nt and -ot, as POSIX now requires.
modified_between() {
  [ -e "$1" ] && [ -e "$idle/$2" ] && [ ! "$1" -ot "$idle/$2" ] && [ ! "$1" -nt "$idle/$3" ]
}

# Whether our hooks surely have nothing to do. A backup means that a killed commit has left work to bring back.
is_idle() {
  [ "$AGENTHOOKS" != 0 ] && [ -e "$git_directory/HEAD" ] || return 0
  [ "$AGENTHOOKS_DEBUG" != 1 ] || return 1
  # shellcheck disable=SC1091 # idle-record.ts writes it.
  [ ! -d "$git_directory/agenthooks/backup" ] && [ -r "$idle/check" ] && . "$idle/check"
}

case $ah_when in
  unless-idle)
    idle=$git_directory/agenthooks/idle
    is_idle || run check_ours "$@"
    ;;
  displaced)
    # lefthook renames the hook that it finds to `.old`. Git runs this one before a commit's hooks, in time to mend that.
    for name in $ah_watched; do
      [ ! -e "$here/$name.old" ] || [ "$AGENTHOOKS" = 0 ] || run check_ours "$@"
    done
    ;;
esac

# Finds the other hooks. This comes after our own, because the executable may move them when it mends the wiring.
script=$here.chained/$hook lefthook=$here/$hook.lefthook theirs='' lfs=''
if [ -n "$ah_forwards" ]; then
  theirs=$(git config --type=path --get core.hooksPath '!/agenthooks/hooks$')
  theirs=${theirs:-$common/hooks}/$hook
  # Empties the settings that hold our relative core.hooksPath once there is a linked worktree, where that path leads
  # nowhere. Where we are not installed, only this shim can see one appear.
  [ ! -d "$common/worktrees" ] || [ ! -s "$common/agenthooks/config-relative" ] ||
    true 2>/dev/null >"$common/agenthooks/config-relative"
  # A tool that was installed both there and here runs once.
  case $0 in *.legacy) ! grep -Eqs '^# File generated by (pre-commit|prek): ' "$theirs" || theirs=$theirs.legacy ;; esac
  [ ! -x "$lefthook" ] || ! grep -qs '^call_lefthook run ' "$theirs" || theirs=
fi
[ -f "$script" ] && [ -x "$script" ] || script=
[ -f "$theirs" ] && [ -x "$theirs" ] || theirs=
[ -x "$lefthook" ] || lefthook=

# Calls git-lfs, which cannot add its hooks where ours are. A push without them would leave its objects behind.
# lefthook calls it by itself, and so may a script. husky's scripts are one level above its hooks.
call_lfs() { git lfs "$hook" "$@"; }
if [ -z "$ah_is_lfs" ] || [ -n "$lefthook" ]; then :
elif [ -x "$here/$hook.git-lfs" ]; then lfs=$here/$hook.git-lfs
elif [ -d "$common/lfs/objects" ] && command -v git-lfs >/dev/null; then
  grep -Eqs 'git[ -]lfs|^call_lefthook run ' "$script" "$theirs" "${theirs%/_/*}/$hook" || lfs=call_lfs
fi

export AGENTHOOKS_SHIM="$hook"
for each in "$script" "$lefthook" "$lfs" "$theirs"; do [ -z "$each" ] || run "$each" "$@"; done
[ "$failure" = 0 ] || exit "$failure"

# Runs the lines that were added below the shim in another shell, if we have read the input: only a pipe can give it back.
if [ -n "$ah_has_stdin" ] && [ -n "$input" ]; then
  feed /bin/sh -c "$(sed '1,/^# End of agenthooks/d' "$0")" "$0" "$@"
  exit
fi
