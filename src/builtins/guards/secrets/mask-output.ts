import { openProjectSecrets } from '../../../git/repository/project-secrets.ts';
import type { Verdict } from '../../../protocol/verdict.ts';
import { maskText } from '../../../secrets/mask.ts';
import { ownTextPrefix } from '../../../sessions/lifecycle.ts';
import { listStrings, mapStrings } from '../../../system/json.ts';
import type { AgentCall, GuardCall } from '../../guard.ts';
import type { Scope } from './scope.ts';

/** Masks the project's secret values in a tool's result. Where the agent takes no replacement, it names what leaked. */
export function maskOutput({ event, workspace }: GuardCall, { provider, call }: AgentCall, scope: Scope): Verdict {
  const output = event.tool?.output;
  const shown = openProjectSecrets(workspace, event.cwd, scope.pick).findShown(listStrings(output).join('\n'));
  if (shown.length === 0) return {};
  const names = [...new Set(shown.map(({ name }) => name))].join(', ');
  const { honours = [], replacementCaveat } = provider.events[call.native] ?? {};
  if (honours.includes('output')) {
    const notes = [
      `${ownTextPrefix} The tool ran, and the value of ${names} is masked in its output. The real value is unchanged: refer to it by its name.`,
      replacementCaveat,
    ];
    return { output: mapStrings(output, (text) => maskText(text, shown)), context: notes.join(' ').trim() };
  }
  const leak = `${ownTextPrefix} The value of ${names} reached the model, because ${provider.title} does not let a hook mask this result.`;
  return {
    message: `${leak} Consider replacing it with a new one.`,
    context: `${leak} Do not repeat it or use it. Tell the person, who may want to replace it.`,
  };
}
