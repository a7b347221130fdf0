import { join } from 'node:path';
import { listOtherParents } from '../../../git/changes/merged-files.ts';
import { git } from '../../../git/run-git.ts';
import type { Verdict } from '../../../protocol/verdict.ts';
import { isSecretContent } from '../../../secrets/secret-files.ts';
import { flattenText, quoteForShell } from '../../../system/text.ts';
import type { GuardCall } from '../../guard.ts';
import type { Scope } from './scope.ts';
import { type Additions, allowMarker, readAdditions } from './staged-lines.ts';

const mostListed = 20;

/** Refuses a commit that adds a secret file, or a line with a well-known token. It never quotes a value. */
export async function checkCommit({ event, workspace, covers }: GuardCall, scope: Scope): Promise<Verdict> {
  const { root, gitDirectory } = workspace;
  if (!gitDirectory) return {};
  const isSecret = (path: string, blob: string): boolean =>
    scope.includes(join(root, path), () =>
      isSecretContent(path, () => git(['cat-file', 'blob', blob], { cwd: root }).toString()),
    );
  const findSecrets = ({ files, tokens }: Additions): Findings => {
    // A secret file that only moves is in the history already.
    const paths = files
      .filter(({ path, blob, source }) => isSecret(path, blob) && !(source && isSecret(source, blob)))
      .map(({ path }) => path);
    const others = tokens.filter(({ path }) => covers(path) && !paths.includes(path));
    return { paths, lines: others.map(({ path, line, name }) => `${flattenText(path, 500)}:${line}: ${name}`) };
  };
  let { paths, lines } = findSecrets(await readAdditions(root));
  // A merge answers only for what none of its parents has.
  for (const parent of paths.length + lines.length > 0 ? listOtherParents(root, event.event) : []) {
    const added = findSecrets(await readAdditions(root, parent));
    paths = paths.filter((path) => added.paths.includes(path));
    lines = lines.filter((line) => added.lines.includes(line));
  }
  return paths.length + lines.length > 0 ? { decision: 'deny', reason: describe({ paths, lines }) } : {};
}

interface Findings {
  paths: string[];
  lines: string[];
}

function describe({ paths, lines }: Findings): string {
  const list = (items: string[]): string[] =>
    [
      ...items.slice(0, mostListed),
      ...(items.length > mostListed ? [`and ${items.length - mostListed} more`] : []),
    ].map((item) => `  ${item}`);
  const aboutFiles = [
    'This commit adds secret files:',
    ...list(paths.map((path) => flattenText(path, 500))),
    `Unstage them with \`git rm --cached -- ${paths.slice(0, mostListed).map(quoteForShell).join(' ')}\`, and add them to .gitignore.`,
    "If one holds no secret, add it to this hook's `exclude` in agenthooks.yaml.",
  ];
  const aboutLines = [
    'This commit adds lines that hold credentials:',
    ...list(lines),
    `Read each from the environment instead. If one is not real, put \`${allowMarker}\` in a comment on its line.`,
  ];
  return [...(paths.length > 0 ? aboutFiles : []), ...(lines.length > 0 ? aboutLines : [])].join('\n');
}
