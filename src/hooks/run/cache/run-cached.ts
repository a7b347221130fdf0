import type { OptionalStore } from '../../../store/optional-store.ts';
import { sha256 } from '../../../system/hash.ts';
import { type Selection, type Target, takesFiles } from '../../match/select-hooks.ts';
import { prepareCommand, runCommand } from '../actions/run-command.ts';
import type { ActionResult, RunContext } from '../context.ts';
import { listBorrowed } from '../tools/project-tools.ts';
import { cachePass, forgetPass, hasCachedPass } from './cached-passes.ts';
import { type Fingerprint, takeFingerprint } from './fingerprint.ts';

/** Runs a check only in those of its directories where it has not yet passed on this very content. */
export async function runCached(
  source: string,
  selection: Selection,
  context: RunContext,
  store: OptionalStore,
): Promise<ActionResult> {
  const { hook, targets } = selection;
  const { script, env } = prepareCommand(source, selection, context);
  // One answer stands for every event, so the command is told nothing of the event but its placeholders.
  const blindEnv = { ...env, AGENTHOOKS_EVENT: undefined, AGENTHOOKS_PROVIDER: undefined };
  const run = (pending: Target[]): Promise<ActionResult> =>
    runCommand({ script, env: blindEnv, input: '', args: [] }, { ...selection, targets: pending }, context);
  const before = context.workspace.gitDirectory && (await takeFingerprint(selection, context));
  if (!before) return run(targets);

  // The rest of the environment is never the same under git as under an agent. We set PWD ourselves.
  const inherited = [...source.matchAll(/\$\{?(?!PWD\b)(\w+)/g)].map(([, name = '']) => context.env[name]);
  const { root, standsFor = root } = context.workspace;
  const shared = [standsFor, hook.layer === 'user', script, hook.output, hook.env, env, inherited];
  // A pass with the main checkout's tools says nothing about the versions that this worktree installs.
  const borrowed = new Map(
    targets.map(({ directory }) => [directory, listBorrowed({ hook, workspace: context.workspace, directory })]),
  );
  const keyOf = ({ directory, files }: Target): string =>
    sha256(
      JSON.stringify([
        shared,
        before.content,
        directory,
        takesFiles(hook) && files,
        ...(borrowed.get(directory) ?? []),
      ]),
    );
  const isForced = process.env.AGENTHOOKS_CACHE === '0';
  const pending = targets.filter((target) => isForced || !store.attempt((rows) => hasCachedPass(rows, keyOf(target))));
  if (pending.length === 0) return { status: 'passed', verdict: {}, output: '', cached: true };

  const result = await run(pending);
  const holds = isPlainPass(result) && isUnchanged(before, await takeFingerprint(selection, context));
  store.attempt((rows) => {
    for (const target of pending) (holds ? cachePass : forgetPass)(rows, keyOf(target));
  });
  return result;
}

/** A pass that says nothing. One with a verdict is not cached, since that has to be said again. */
function isPlainPass({ status, verdict }: ActionResult): boolean {
  return status === 'passed' && Object.values(verdict).every((value) => value === undefined);
}

function isUnchanged(before: Fingerprint, after: Fingerprint | undefined): boolean {
  return before.content === after?.content && before.history === after.history;
}
