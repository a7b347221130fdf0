# Terminates a job's process group, whose leader is $1, when the job's worker dies.
# shellcheck shell=sh

# Only the worker holds the other end of stdin, so this returns at once even when the worker gets SIGKILL.
read -r _
kill -TERM "-$1" || exit
for _ in 1 2 3 4 5; do sleep 1; kill -0 "-$1" || exit; done
kill -KILL "-$1"
