# Finds the executable that this clone was installed with, and becomes it. launcher-script.ts puts the warm worker's
# client.sh before this file, and report-missing.sh after it.
# shellcheck shell=sh

[ "${AGENTHOOKS-}" = 0 ] && return

# Finds the clone's git directory, without starting git. In a linked worktree, `.git` is a file that leads there.
ah_directory=$PWD
while [ -n "$ah_directory" ] && [ ! -e "$ah_directory/.git" ]; do ah_directory=${ah_directory%/*}; done
ah_clone=$ah_directory/.git
if [ -f "$ah_clone" ] && read -r ah_clone <"$ah_clone"; then
  ah_clone=${ah_clone#gitdir: }
  case $ah_clone in /*) ah_clone=${ah_clone%/worktrees/*} ;; *) ah_clone=$ah_directory/.git ;; esac
fi

# Has $ah_executable or its warm worker answer the call. Returns only if that file cannot be run.
# shellcheck disable=SC2034,SC2154 # The caller assigns $ah, and client.sh reads $ah_warm.
ah_run() {
  [ -x "$ah_executable" ] && [ -s "$ah_executable" ] || return 0
  ah_warm=${ah%/*}/warm/$ah_key
  ah_try_warm "$@"
  exec "$ah_executable" "$@"
}

# Takes a clone's id and a path inside it, for an executable that has moved along with that clone.
ah_run_moved() {
  [ -r "$ah_clone/agenthooks/id" ] && read -r ah_key <"$ah_clone/agenthooks/id" && [ "$ah_key" = "$1" ] || return 0
  ah_executable=${ah_clone%/*}/$2
  shift 2
  ah_run "$@"
}

# That table calls the two functions above for each installed executable. The last resort is the one on PATH.
# shellcheck disable=SC1091 # `install` writes the table.
[ -r "${ah%/*}/executables" ] && . "${ah%/*}/executables"
ah_executable=$(command -v agenthooks) ah_key=none
case $ah_executable in /*) ah_run "$@" ;; esac
