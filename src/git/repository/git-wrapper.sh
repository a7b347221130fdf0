#!/bin/sh
# Written by agenthooks. Shows the index being committed to git commands on this worktree, and to no others.

# Asks git which repository the options before the subcommand lead to.
targets_this_worktree() {
  options='' position=0 is_value=''
  for word do
    position=$((position + 1))
    case $is_value:$word in
      yes:*) is_value= ;;
      :-C | :-c | :--git-dir | :--work-tree | :--namespace | :--config-env) is_value=yes ;;
      :init | :clone | :worktree | :submodule) return 1 ;;
      :-*) ;;
      *) break ;;
    esac
    options="$options \"\${$position}\""
  done
  # shellcheck disable=SC3013 # Every sh has -ef, as POSIX now requires.
  [ "$(eval "\"\$AGENTHOOKS_GIT\" $options rev-parse --absolute-git-dir" 2>/dev/null)" -ef "$AGENTHOOKS_GIT_DIR" ]
}
if [ -z "$GIT_INDEX_FILE" ] && [ -e "$AGENTHOOKS_INDEX_FILE" ] && targets_this_worktree "$@"; then
  export GIT_INDEX_FILE="$AGENTHOOKS_INDEX_FILE"
fi
exec "$AGENTHOOKS_GIT" "$@"
