import { openProjectSecrets } from '../../../git/repository/project-secrets.ts';
import { mapStrings } from '../../../system/json.ts';
import type { Selection } from '../../match/select-hooks.ts';
import type { ActionResult, RunContext } from '../context.ts';

/** Masks the secrets in what a hook's program said, since it goes on to a model, a terminal or a log. */
export function maskResult(result: ActionResult, { hook }: Selection, { workspace, event }: RunContext): ActionResult {
  // A built-in guard's reason may quote the command.
  const quotesInput = (hook.check && result.output) || (hook.guard && result.verdict.reason);
  if ((hook.run ?? hook.module ?? hook.if) === undefined && !quotesInput) return result;
  const { mask } = openProjectSecrets(workspace, event.cwd);
  // A new input is for the tool, which needs it as it is.
  const { input, ...said } = result.verdict;
  const verdict = { ...mapStrings(said, mask), ...(input && { input }) };
  return { ...result, verdict, output: mask(result.output), cause: result.cause && mask(result.cause) };
}
