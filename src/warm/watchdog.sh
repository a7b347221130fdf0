# Kills the warm worker, whose pid is $1, once it has shown no sign of life for $2 seconds.
# shellcheck shell=sh

# Only the worker holds the other end of descriptor 3. So the watchdog ends with it, and never kills a later owner of its pid.
{ read -r _ <&3; kill -KILL 0; } &
# The sign of life is SIGCONT, which is harmless before the trap is set.
trap 'alive=yes' CONT
while alive=''; sleep "$2" || exit; [ -n "$alive" ]; do :; done
kill -KILL "$1"
