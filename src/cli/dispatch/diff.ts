import { relative } from 'node:path';
import { buildReviewDiff } from '../../dispatch/diff/review-diff.ts';
import type { AgentDefinition } from '../../dispatch/plan/find-agent.ts';
import { listFilesAsText } from '../../dispatch/prompt/hook-prompt.ts';
import { findWorktree } from '../../git/workspace.ts';
import { createDiffFilter } from '../../hooks/match/diff-filter.ts';
import { loadConfigInForce } from '../../hooks/match/load-config.ts';
import { findReadGuard } from '../../hooks/match/read-guards.ts';
import { usageError } from '../../system/errors.ts';
import { resolveRealPath } from '../../system/files.ts';
import { KiB } from '../../system/limits.ts';
import { flattenText, pluralize } from '../../system/text.ts';

/** The change that `--diff` names, as far as it lies under the agent's directory. It has to fit one prompt. */
export function describeRange(
  directory: string,
  range: string,
  agent: AgentDefinition,
): { paragraphs: string[]; warnings: string[] } {
  if (range.trim() === '') throw usageError('--diff expects a commit or a range, and got an empty one.');
  const workspace = findWorktree(directory);
  if (!workspace) throw new Error(`--diff needs a git repository, and ${directory} is in none.`);
  const { root } = workspace;
  const { hooks } = loadConfigInForce(workspace);
  const subfolder = relative(root, resolveRealPath(directory)) || '.';
  const filter = createDiffFilter({}, subfolder, root, (path) => findReadGuard(hooks, root, path));
  const size = { maxParts: 1, partBytes: agent.takesPromptAsArgument ? undefined : 400 * KiB };
  const { commits, parts, unsent } = buildReviewDiff(root, range, filter, size);
  if (commits.length === 0) throw new Error(`the range ${range} holds no commits.`);
  const warning = `the diff is too long, and lacks ${pluralize(unsent.length, 'file')}: ${listFilesAsText(unsent)}`;
  return { paragraphs: parts.map(({ text }) => text), warnings: unsent.length > 0 ? [flattenText(warning, 1000)] : [] };
}
