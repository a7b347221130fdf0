#compdef agenthooks
# Completion of agenthooks for zsh. Evaluate it, or save it as _agenthooks in a directory of $fpath.
_agenthooks() {
  local line
  local -a candidates
  for line in ${(f)"$(command agenthooks __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"}; do
    # _describe takes "word:description", with any other colon escaped.
    candidates+=("${${line//:/\\:}/$'\t'/:}")
  done
  if (( $#candidates )); then _describe agenthooks candidates; else _files; fi
}

if [[ $funcstack[1] == _agenthooks ]]; then
  _agenthooks "$@"
else
  (( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i }
  compdef _agenthooks agenthooks
fi
