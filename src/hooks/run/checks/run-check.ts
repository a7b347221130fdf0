import { createFileOpener, writeFix } from '../../../builtins/checks/inspect/checked-file.ts';
import { type Inspection, inspectFiles, type Scan } from '../../../builtins/checks/inspect/inspect-files.ts';
import { openRepository } from '../../../builtins/checks/inspect/repository.ts';
import { debugError } from '../../../system/debug.ts';
import { errorCode } from '../../../system/errors.ts';
import { flattenText, pluralize } from '../../../system/text.ts';
import type { Selection } from '../../match/select-hooks.ts';
import { type ActionResult, type HookResult, interrupted, type RunContext } from '../context.ts';
import { watchFixer } from '../fixes/watch-fixer.ts';
import { listFilesToFix, takeScan } from './scan.ts';

export type RunCheck = (
  selection: Selection,
  context: RunContext,
  before: readonly HookResult[],
) => Promise<ActionResult>;

const linesShown = 100;

/** Gives the function that runs one of these hooks' checks. They share a scan until a program may have changed a file. */
export function createCheckRunner(selections: readonly Selection[]): RunCheck {
  const scans = new Map<string, Promise<Scan>>();
  return async (selection, context, before) => {
    const { hook } = selection;
    const { event, workspace, signal } = context;
    const programs = before.filter((each) => (each.hook.run ?? each.hook.module) && !each.cached && !each.skipped);
    const key = `${programs.length} ${workspace.root}`;
    const start = async (): Promise<Scan> => {
      if (programs.length === 0 && selection.scan) return selection.scan;
      // Only our own environment names the index that is being committed.
      const repository = openRepository(workspace, workspace.standsFor ? context.env : process.env);
      const skipsIgnored = event.provider !== 'git' && event.provider !== 'manual';
      return takeScan(selections, { repository, skipsIgnored, signal });
    };
    const shared = scans.get(key) ?? start();
    scans.set(key, shared);
    const scan = await shared;
    const inspection = scan.inspections.get(hook);
    if (signal?.aborted) return interrupted;
    if (!inspection) throw new Error(`this version has no check named ${hook.check}`);
    const files = listFilesToFix(scan, hook);
    if (files.length === 0) return { ...describe(inspection), ...(hook.fix && { changed: [] }) };
    return watchFixer({ ...selection, files }, context, async () => {
      fixFiles(inspection, workspace.root, files);
      await inspectFiles([...scan.inspections.values()], scan.source, files);
      return signal?.aborted ? interrupted : describe(inspection);
    });
  };
}

/** A file that is read-only, or is saved meanwhile, stays as it is, and so keeps its problems. */
function fixFiles({ rule }: Inspection, root: string, paths: readonly string[]): void {
  const open = createFileOpener();
  for (const path of paths) {
    try {
      const file = open(path, `${root}/${path}`);
      const text = file?.readText();
      if (file && text && rule.fix && rule.findProblems(file).length > 0) writeFix(file, rule.fix(text, path));
    } catch (error) {
      if (errorCode(error) !== 'EACCES') throw error;
      debugError('fixing a file', error);
    }
  }
}

function describe({ problems, skipped }: Inspection): ActionResult {
  const lines = [...problems.keys()]
    .sort()
    .flatMap(
      (path) => problems.get(path)?.map(({ line, message }) => `${path}${line ? `:${line}` : ''}: ${message}`) ?? [],
    );
  const shown = lines.slice(0, linesShown).map((line) => flattenText(line, 1000));
  if (lines.length > linesShown) shown.push(`and more, in ${pluralize(problems.size, 'file')} in all`);
  const [sizeLimit] = skipped.values();
  return {
    status: lines.length > 0 ? 'failed' : 'passed',
    verdict: {},
    output: shown.map((line) => `${line}\n`).join(''),
    cause: sizeLimit && `skipped ${pluralize(skipped.size, 'file')} over ${sizeLimit}`,
  };
}
