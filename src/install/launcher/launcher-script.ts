import { cloneIdFile } from '../../config/clone-identity.ts';
import { renderReply } from '../../hooks/agent/reply/reply.ts';
import type { Verdict } from '../../protocol/verdict.ts';
import type { NativeEvent } from '../../providers/provider.ts';
import { providers } from '../../providers/table.ts';
import { ownTextPrefix } from '../../sessions/lifecycle.ts';
import { quoteForShell } from '../../system/text.ts';
import { clientScript } from '../../warm/client-script.ts';

// An older release must not replace a newer one's launcher.
export const launcherVersion = 3;

/** Ends the launcher and its table of executables, and so shows that they are whole. */
export const lastLine = 'ah_whole=yes\n';

const missing =
  'the executable has been moved or deleted, so no hook ran. Install it again, then run `agenthooks install`.';

export function renderLauncher(): string {
  return `# agenthooks launcher ${launcherVersion}. Written by \`agenthooks install\`.
# Entries and git shims source this file, with its path in $ah and the executable's arguments in "$@".
# It needs no PATH, and returns only when there is nothing to run.
[ "\${AGENTHOOKS-}" = 0 ] && return

ah_directory=$PWD
while [ -n "$ah_directory" ] && [ ! -e "$ah_directory/.git" ]; do ah_directory=\${ah_directory%/*}; done
ah_clone=$ah_directory/.git
if [ -f "$ah_clone" ] && read -r ah_clone <"$ah_clone"; then
  ah_clone=\${ah_clone#gitdir: }
  case $ah_clone in /*) ah_clone=\${ah_clone%/worktrees/*} ;; *) ah_clone=$ah_directory/.git ;; esac
fi

${clientScript}
ah_run() {
  [ -x "$ah_executable" ] && [ -s "$ah_executable" ] || return 0
  ah_warm=\${ah%/*}/warm/$ah_key
  ah_try_warm "$@"
  exec "$ah_executable" "$@"
}

# Takes a clone's id and a path inside it, for an executable that has moved along with that clone.
ah_run_moved() {
  [ -r "$ah_clone/${cloneIdFile}" ] && read -r ah_key <"$ah_clone/${cloneIdFile}" && [ "$ah_key" = "$1" ] || return 0
  ah_executable=\${ah_clone%/*}/$2
  shift 2
  ah_run "$@"
}

[ -r "\${ah%/*}/executables" ] && . "\${ah%/*}/executables"
ah_executable=$(command -v agenthooks) ah_key=none
case $ah_executable in /*) ah_run "$@" ;; esac

echo ${quoteForShell(`agenthooks: ${missing}`)} >&2
case \${3-}:\${5-} in
${renderMissingReplies()}
  *) ah_reply= ;;
esac
if [ -n "$ah_reply" ]; then
  cat >/dev/null
  printf %s "$ah_reply"
  exit 0
fi
${lastLine}`;
}

/** Agents keep a hook's stderr to themselves, so each gets the news in a reply that it shows. */
function renderMissingReplies(): string {
  const cases = providers.flatMap((provider) =>
    Object.entries(provider.events).flatMap(([native, event]) => {
      const verdict = tellOfMissingExecutable(event);
      return verdict
        ? { entry: `${provider.name}:${native}`, reply: renderReply(provider, verdict, native).stdout }
        : [];
    }),
  );
  return [...Map.groupBy(cases, ({ reply }) => reply)]
    .map(([reply, group]) => `  ${group.map(({ entry }) => entry).join('|')}) ah_reply=${quoteForShell(reply)} ;;`)
    .join('\n');
}

function tellOfMissingExecutable({ event, honours }: NativeEvent): Verdict | undefined {
  if (event !== 'session-start' && event !== 'prompt' && event !== 'pre-tool') return undefined;
  if (honours.includes('message')) return { message: `${ownTextPrefix} Guards are off: ${missing}` };
  const context = `${ownTextPrefix} Tell the user that their guards are off: ${missing}`;
  return event !== 'pre-tool' && honours.includes('context') ? { context } : undefined;
}
