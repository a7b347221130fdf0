# Waits for a commit's run to end. $0 is the run's id, $1 the file that marks a crash, and $2 the prefix of spent backups.
# watcher.ts defines `list_run_processes` in front.
# shellcheck shell=sh

# Each line lists the hooks that are running, and an empty one means that the run ended well. It then deletes the spent
# backups of earlier runs too, since a sandbox can end this shell before it has deleted anything.
running=
while read -r line; do [ -n "$line" ] || exec rm -rf "$2"*; running=${line#pids}; done

# The input ended without that line, so the run has died.
true >"$1"
# shellcheck disable=SC2046 # Each pid is an argument.
list_trees() { for pid do echo "$pid"; list_trees $(pgrep -P "$pid"); done; }
# shellcheck disable=SC2086 # Each pid is an argument.
{
  pids=$(list_trees $running; list_run_processes)
  kill $pids; sleep 1; kill -KILL $pids
}
