import type { OptionalStore } from '../../../store/optional-store.ts';
import { sha256 } from '../../../system/hash.ts';
import { type Selection, type Target, takesFiles } from '../../match/select-hooks.ts';
import { prepareCommand, runCommand } from '../actions/run-command.ts';
import { type ActionResult, answerFromCache, type RunContext } from '../context.ts';
import { isPlainPass } from '../results/combine-results.ts';
import { listBorrowed } from '../tools/project-tools.ts';
import { cachePass, findCachedPass, forgetPass } from './cached-passes.ts';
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
  const passes = targets.map((target) => !isForced && store.attempt((rows) => findCachedPass(rows, keyOf(target))));
  const pending = targets.filter((_, index) => !passes[index]);
  if (pending.length === 0) return answerFromCache(Math.max(0, ...passes.map((pass) => (pass ? pass.durationMs : 0))));

  const startedAt = Date.now();
  const result = await run(pending);
  const durationMs = Date.now() - startedAt;
  const holds = isPlainPass(result) && isUnchanged(before, await takeFingerprint(selection, context));
  store.attempt((rows) => {
    for (const target of pending) (holds ? cachePass : forgetPass)(rows, keyOf(target), { durationMs });
  });
  return result;
}

function isUnchanged(before: Fingerprint, after: Fingerprint | undefined): boolean {
  return before.content === after?.content && before.history === after.history;
}
