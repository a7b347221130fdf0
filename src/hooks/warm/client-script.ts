// The caller's half, in shell. What it sends is read in request.ts, and what it hands to a cold call in fallback.ts.
import { MiB } from '../../system/limits.ts';
import { quoteForShell } from '../../system/text.ts';
import { protocolVersion } from './address.ts';
import { listServedEntries } from './served-events.ts';

export const slotCount = 32;
export const ticketVariable = 'AGENTHOOKS_WARM_TICKET';
/** Follows the payload, because the shell drops final newlines. */
export const endMark = '.';

const slots = Array.from({ length: slotCount }, (_, index) => index).join(' ');
// One byte past the payload limit is enough for the cold call to refuse it.
const readBytes = 32 * MiB + 1;
// Anything larger would swell the worker and hold up its other callers.
const sentCharacters = MiB;

/**
 * Defines `ah_try_warm`, which exits with the worker's reply, or returns with everything ready for the cold executable.
 *
 * - The payload stays in a variable, so that a full disk cannot lose it. A variable cannot hold NUL, which therefore
 *   becomes another byte that JSON forbids everywhere.
 * - A FIFO is first opened for both reading and writing, which never blocks. Once that descriptor is closed, a dead
 *   worker shows as a failed write or as the end of the file.
 * - The exchange runs in a subshell, where a failed redirection cannot end the entry with the status that means "block".
 * - bash would put a here-document in a temporary file.
 */
export const clientScript = `ah_try_warm() {
  [ "\${1-} \${2-} \${4-}" = 'run --provider --event' ] && [ "\${AGENTHOOKS_WARM-}" != 0 ] || return 0
  case \${3-}:\${5-} in ${listServedEntries().map(quoteForShell).join('|')}) ;; *) return 0 ;; esac
  [ -O "$ah_warm" ] && [ -w "$ah_warm" ] && [ -O "$ah_warm/address" ] || return 0
  {
    read -r ah_protocol ah_id ah_pid ah_started && read -r ah_variables &&
      read -r ah_head && read -r ah_tr
  } 2>/dev/null <"$ah_warm/address" || return 0
  [ "$ah_protocol" = ${protocolVersion} ] && [ -x "$ah_head" ] && [ -x "$ah_tr" ] && [ . -ef "$PWD" ] || return 0
  [ ! -d /proc/self ] || [ /proc/self/ns/mnt -ef "/proc/$ah_pid/ns/mnt" ] || return 0

  ah_payload=$(exec 2>/dev/null; LC_ALL=C; export LC_ALL; "$ah_head" -c ${readBytes} | "$ah_tr" '\\000' '\\002'; echo ${endMark})
  ah_reply=$(exec 2>/dev/null; ah_exchange "$@")
  case $ah_reply in
    =) exit 0 ;;
    =*) printf '%s\\n' "\${ah_reply#=}"; exit 0 ;;
  esac

  export ${ticketVariable}="\${ah_reply:-none}"
  if [ -n "\${BASH_VERSION-}" ] && command set +o posix 2>/dev/null; then
    eval 'exec 3< <(printf "%s\\n" "$ah_payload")'
  else
    exec 3<<END
$ah_payload
END
  fi
}

ah_exchange() {
  [ \${#ah_payload} -le ${sentCharacters} ] || return
  umask 077; set -C; trap '' PIPE
  for ah_slot in ${slots} none; do
    [ $ah_slot != none ] || return
    ah_slot=$ah_warm/$ah_id/$ah_slot
    true >"$ah_slot" && break
  done
  echo $$ >>"$ah_slot" && [ "$ah_warm/$ah_id/lease" -nt "$ah_slot" ] || return
  exec 4<>"$ah_slot.in" 5<>"$ah_slot.out"
  exec 6>>"$ah_slot.in" 7<"$ah_slot.out"
  exec 4<&- 5<&-
  [ -p "$ah_slot.in" ] && [ -p "$ah_slot.out" ] || return

  ah_arguments=$*
  set --
  for ah_name in $ah_variables; do eval "set -- \\"\\$@\\" \\"$ah_name\\\${$ah_name+=\\$$ah_name}\\""; done
  printf '%s\\000' "$ah_arguments" "$PWD" "$ah_payload" "$@" '' >&6 && read -r ah_ticket <&7 || return
  if IFS= read -r ah_reply <&7; then printf %s "$ah_reply"; echo >&6; else printf %s "$ah_ticket"; fi
}
`;
