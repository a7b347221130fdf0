// The caller's half, in shell. What it sends is read in request.ts, and what it hands to a cold call in fallback.ts.
import { MiB } from '../system/limits.ts';
import { quoteForShell } from '../system/text.ts';
import { addressName, protocolVersion } from './address.ts';
import { listServedEntries } from './served-events.ts';

export const slotCount = 32;
export const ticketVariable = 'AGENTHOOKS_WARM_TICKET';
/** Follows the payload, to a worker or a cold call. A launcher of any release can start any executable, so it stays. */
export const endMark = '.';
/** Ends a line that holds a reply. Any other line means "go cold". */
export const replyMark = '=';

const slots = Array.from({ length: slotCount }, (_, index) => index).join(' ');
// One byte past the payload limit is enough for the cold call to refuse it.
const readBytes = 32 * MiB + 1;
// Anything larger would swell the worker and hold up its other callers.
const sentCharacters = MiB;

/**
 * Defines `ah_try_warm`, which exits with the worker's reply, or returns with everything ready for the cold executable.
 *
 * - The payload stays in a variable, so that a full disk cannot lose it. The shell drops its NULs, so nothing in the
 *   engine depends on those. The end mark keeps it from dropping final newlines too.
 * - A FIFO is first opened for both reading and writing, which never blocks. Once that descriptor is closed, a dead
 *   worker shows as a failed write or as the end of the file.
 * - A failed `.` or `exec` must not end the entry with the status that means "block". bash leaves POSIX mode for that,
 *   and the others use `command`. In bash 3.2, which is macOS's /bin/sh, `command exec` empties the caller's "$@".
 * - bash can hold back the text of a failed write until its next one, and puts a here-document in a temporary file.
 *   bash 3.2 leaves a process substitution's own descriptor open, unless it is moved.
 */
export const clientScript = `ah_try_warm() {
  [ "\${1-} \${2-} \${4-}" = 'run --provider --event' ] && [ "\${AGENTHOOKS_WARM-}" != 0 ] || return 0
  case \${3-}:\${5-} in ${listServedEntries().map(quoteForShell).join('|')}) ;; *) return 0 ;; esac
  ah_bash= ah_exec='command exec' ah_protocol= ah_ticket= ah_reply= ah_payload=${endMark}
  [ -O "$ah_warm" ] && [ -w "$ah_warm" ] && [ -O "$ah_warm/${addressName}" ] || return 0
  [ -n "\${BASH_VERSION-}" ] && command set +o posix 2>/dev/null && ah_bash=yes ah_exec=exec
  command . "$ah_warm/${addressName}" 2>/dev/null
  [ "$ah_protocol" = ${protocolVersion} ] && [ -x "$ah_head" ] && [ . -ef "$PWD" ] || return 0
  [ ! -d /proc/self ] || [ /proc/self/ns/mnt -ef "/proc/$ah_pid/ns/mnt" ] || return 0

  set -C; trap '' PIPE
  ah_connect 2>/dev/null && ah_exchange "$*" 2>/dev/null
  set +C; trap - PIPE
  exec 4<&- 5<&- 6>&- 7<&-
  case $ah_reply in
    ${replyMark}) exit 0 ;;
    *${replyMark}) printf '%s\\n' "\${ah_reply%?}"; exit 0 ;;
  esac

  export ${ticketVariable}="\${ah_ticket:-none}"
  if [ -n "$ah_bash" ]; then
    echo >/dev/null
    eval 'ah_move_to_3 <(printf "%s\\n" "$ah_payload")'
  else
    exec 3<<END
$ah_payload
END
  fi
}

ah_move_to_3() { eval "exec 3<&\${1##*/} \${1##*/}<&-"; }

ah_connect() {
  for ah_slot in ${slots} none; do
    [ $ah_slot != none ] || return
    ah_slot=$ah_warm/$ah_id/$ah_slot
    true >"$ah_slot" && break
  done
  echo $$ >>"$ah_slot" && [ "$ah_warm/$ah_id/lease" -nt "$ah_slot" ] || return
  $ah_exec 4<>"$ah_slot.in" 5<>"$ah_slot.out" && $ah_exec 6>>"$ah_slot.in" 7<"$ah_slot.out" || return
  exec 4<&- 5<&-
  [ -p "$ah_slot.in" ] && [ -p "$ah_slot.out" ]
}

ah_exchange() {
  ah_payload=$(ah_send_heading "$1" "$PWD" >&6 || echo >/dev/null; LC_ALL=C "$ah_head" -c ${readBytes}; echo ${endMark})
  if [ \${#ah_payload} -le ${sentCharacters} ]; then printf '%s\\000' "$ah_payload"; else printf '\\000'; fi >&6 || return
  read -r ah_ticket <&7 || return
  if IFS= read -r ah_reply <&7; then echo >&6; ah_ticket=; else ah_reply=; fi
}
`;
