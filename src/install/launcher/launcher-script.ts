import { renderReply } from '../../hooks/agent/reply/reply.ts';
import type { Verdict } from '../../protocol/verdict.ts';
import type { NativeEvent } from '../../providers/provider.ts';
import { providers } from '../../providers/table.ts';
import { ownTextPrefix } from '../../sessions/lifecycle.ts';
import { renderScript } from '../../system/shell-script.ts';
import { quoteForShell } from '../../system/text.ts';
import { renderClientScript } from '../../warm/client-script.ts';
import launcher from './launcher.sh?raw';
import reportMissing from './report-missing.sh?raw';

/** `install` leaves a launcher with a higher number alone, so that an older release does not replace a newer one's. */
export const launcherVersion = 3;

/** Ends the launcher and its table of executables, and so shows that they are whole. */
export const lastLine = 'ah_whole=yes\n';

const missing =
  'the executable has been moved or deleted, so no hook ran. Install it again, then run `agenthooks install`.';
const literalBackticks = '# shellcheck disable=SC2016 # The backticks are part of the message.';

export function renderLauncher(): string {
  return `# agenthooks launcher ${launcherVersion}. Written by \`agenthooks install\`.
# Entries and git shims source this file, with its path in $ah and the executable's arguments in "$@".
# It needs no PATH, and returns only when there is nothing to run.
${renderClientScript()}
${renderScript(launcher)}
${literalBackticks}
case \${3-}:\${5-} in
${renderMissingReplies()}
  *) ah_reply= ;;
esac
${literalBackticks}
${renderScript(reportMissing, { ah_message: `agenthooks: ${missing}` })}# shellcheck disable=SC2034 # The shim reads it.
${lastLine}`;
}

/** The `case` branches that tell each agent of a missing executable in a reply, since agents hide a hook's stderr. */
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
