# Completion of agenthooks for bash 3.2 and newer. Where the executable offers nothing, bash completes file names.
# shellcheck shell=bash
_agenthooks() {
  local line=${COMP_LINE:0:COMP_POINT} words typed word IFS=$' \t\n'
  # COMP_WORDS is also split at ":" and "=". Without -r, an escaped space stays in its word.
  # shellcheck disable=SC2162
  read -a words <<<"$line"
  case $line in *[!\\]' ') words[${#words[@]}]= ;; esac
  typed=${words[${#words[@]} - 1]}
  COMPREPLY=()
  while IFS=$'\t' read -r word _; do
    [ -n "$word" ] || continue
    # bash replaces only what follows the last ":" or "=".
    printf -v word %q "${word#"${typed%"${typed##*[:=]}"}"}"
    COMPREPLY[${#COMPREPLY[@]}]=$word
  done <<<"$(command agenthooks __complete "${words[@]:1}" 2>/dev/null)"
}
complete -o default -F _agenthooks agenthooks
