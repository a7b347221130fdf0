# The launcher's half of a warm call. request.ts reads what it sends, and fallback.ts what it hands to a cold call.
# shellcheck shell=sh disable=SC2154 # client-script.ts assigns the parameters, and the launcher $ah_warm.

# Exits with the worker's reply, or returns with everything ready for the cold executable.
# shellcheck disable=SC2015,SC3013 # Any failed test returns. Every sh has -ef, as POSIX now requires.
ah_try_warm() {
  [ "${1-} ${2-} ${4-}" = 'run --provider --event' ] && [ "${AGENTHOOKS_WARM-}" != 0 ] || return 0
  case $ah_served in *" ${3-}:${5-} "*) ;; *) return 0 ;; esac
  ah_bash='' ah_exec='command exec' ah_protocol='' ah_ticket='' ah_reply='' ah_payload=.
  [ -O "$ah_warm" ] && [ -w "$ah_warm" ] && [ -O "$ah_warm/address.sh" ] || return 0
  # A failed `.` or `exec` must not end the entry with the status that means "block". bash leaves POSIX mode for that,
  # and the others use `command`. In bash 3.2, which is macOS's /bin/sh, `command exec` empties the caller's "$@".
  [ -n "${BASH_VERSION-}" ] && command set +o posix 2>/dev/null && ah_bash=yes ah_exec=exec
  command . "$ah_warm/address.sh" 2>/dev/null
  # shellcheck disable=SC2154 # address.sh assigns $ah_head.
  [ "$ah_protocol" = "$ah_own_protocol" ] && [ -x "$ah_head" ] && [ . -ef "$PWD" ] || return 0
  # A worker with other mounts would read other files.
  # shellcheck disable=SC2154 # address.sh assigns $ah_pid.
  [ ! -d /proc/self ] || [ /proc/self/ns/mnt -ef "/proc/$ah_pid/ns/mnt" ] || return 0

  set -C; trap '' PIPE
  ah_connect 2>/dev/null && ah_exchange "$*" 2>/dev/null
  set +C; trap - PIPE
  exec 4<&- 5<&- 6>&- 7<&-
  case $ah_reply in
    =) exit 0 ;;
    *=) printf '%s\n' "${ah_reply%?}"; exit 0 ;;
  esac

  # The call goes cold, and reads the payload from descriptor 3.
  export AGENTHOOKS_WARM_TICKET="${ah_ticket:-none}"
  if [ -n "$ah_bash" ]; then
    # bash can hold back the text of a failed write until its next one, so this one discards it.
    echo >/dev/null
    # bash would put a here-document in a temporary file.
    eval 'ah_move_to_3 <(printf "%s\n" "$ah_payload")'
  else
    exec 3<<END
$ah_payload
END
  fi
}

# bash 3.2 leaves a process substitution's own descriptor open, unless it is moved.
ah_move_to_3() { eval "exec 3<&${1##*/} ${1##*/}<&-"; }

# Claims a free slot, checks the worker's lease, and opens the slot's FIFOs: 6 to the worker, and 7 from it.
# shellcheck disable=SC2015,SC2154,SC3013 # Any failed step returns. address.sh assigns $ah_id. Every sh has -nt.
ah_connect() {
  ah_slot=0
  # Under `set -C`, only one caller can create the file.
  until true >"$ah_warm/$ah_id/$ah_slot"; do
    ah_slot=$((ah_slot + 1))
    [ "$ah_slot" -lt "$ah_slot_count" ] || return
  done
  ah_slot=$ah_warm/$ah_id/$ah_slot
  echo $$ >>"$ah_slot" && [ "$ah_warm/$ah_id/lease" -nt "$ah_slot" ] || return
  # A FIFO is first opened for both reading and writing, which never blocks. Once that descriptor is closed, a dead
  # worker shows as a failed write or as the end of the file.
  $ah_exec 4<>"$ah_slot.in" 5<>"$ah_slot.out" && $ah_exec 6>>"$ah_slot.in" 7<"$ah_slot.out" || return
  exec 4<&- 5<&-
  [ -p "$ah_slot.in" ] && [ -p "$ah_slot.out" ]
}

# Sends the arguments, directory, variables and payload, and reads the ticket and the reply.
ah_exchange() {
  # The payload stays in a variable, so that a full disk cannot lose it. The shell drops its NULs, so nothing in the
  # engine depends on those. The final dot keeps it from dropping newlines at the end too.
  ah_payload=$(ah_send_heading "$1" "$PWD" >&6 || echo >/dev/null; LC_ALL=C "$ah_head" -c "$ah_read_bytes"; echo .)
  if [ ${#ah_payload} -le "$ah_sent_characters" ]; then printf '%s\000' "$ah_payload"; else printf '\000'; fi >&6 || return
  read -r ah_ticket <&7 || return
  if IFS= read -r ah_reply <&7; then echo >&6; ah_ticket=; else ah_reply=; fi
}
