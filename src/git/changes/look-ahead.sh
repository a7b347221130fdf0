# The shim's half of look-ahead.ts. The git commands are `statusArgs` and `flagArgs` of staged-changes.ts.
# shellcheck shell=sh disable=SC2154 # The shim assigns $git_directory.

# Prints NUL-ended entries in two sections, each under a heading and followed by an empty entry, and then `end`.
# It prints nothing while a backup exists, since the worktree may then lack hidden work.
look_ahead() {
  last_run=
  read -r last_run <"$git_directory/agenthooks/last-run"
  [ ! -d "$git_directory/agenthooks/backup" ] &&
    printf 'run %s\000' "$last_run" &&
    git --no-optional-locks status --porcelain=v2 -z -uno --no-renames --ignore-submodules=all &&
    printf '\000flags\000' && git ls-files -v -z && printf '\000end'
} 2>/dev/null
