# Waits for a commit's run to end. $0 is the run's id, $1 the file that marks a crash, and $2 the prefix of spent backups.
# $3 is the input of the recovery, and the rest is its command. watcher.ts defines `list_run_processes` in front.
# shellcheck shell=sh

# A project's PATH may put anything in front of the system's tools.
own_path=$PATH
PATH=/usr/bin:/bin:$PATH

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
  kill $pids
  for _ in 1 2 3 4 5 6 7 8 9 10; do
    left=
    for pid in $pids; do kill -0 "$pid" && left="$left $pid"; done
    pids=$left
    [ -n "$pids" ] || break
    sleep 0.1
  done
  kill -KILL $pids
}
input=$3
shift 3
printf %s "$input" | PATH=$own_path "$@"
