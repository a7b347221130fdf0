# The end of the launcher, reached when no executable could be run.
# shellcheck shell=sh disable=SC2154 # launcher-script.ts assigns the message, and the reply for this provider and event.

echo "$ah_message" >&2
if [ -n "$ah_reply" ]; then
  cat >/dev/null
  printf %s "$ah_reply"
  exit 0
fi
