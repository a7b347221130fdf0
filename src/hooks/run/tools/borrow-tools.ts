// What it takes, besides PATH, for a linked worktree to run the main checkout's tools on its own files.
import { existsSync, globSync, readFileSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, relative } from 'node:path';
import { readTextIfPresent, writeFileAtomically } from '../../../system/files.ts';
import { isInside, makePrivateDirectory } from '../../../system/paths.ts';
import { findProgram } from '../../../system/process/find-program.ts';
import { isBorrowed, lenderVariable, listBorrowed, packageBin, type ToolSite } from './project-tools.ts';

// Quoted text, and all that follows a `cd` or a here-document, is matched only so that it is skipped.
const skipped = /'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?:\bcd\s|<<).*/s;
const commandStart = /(?<=(?:^|[\n;&|(])\s*(?:(?:\.|source|exec|node|then|else|do|if|!|\w+=[^\s'"]*)\s+)*)/;
const toolFolder = /((?:[\w.-]+\/)*?(?:\.?venv(?=\/bin\/)|node_modules(?=\/)))/;
const toolPaths = new RegExp(`${skipped.source}|(?=[\\w.])${commandStart.source}${toolFolder.source}`, 'gs');

const npxFolder = join('agenthooks', 'borrowing');

const npxWrapper = `#!/bin/sh
# Written by agenthooks. npx ignores PATH, and would download a tool that the main checkout already has.
run_installed() {
  while case $1 in --no | --no-install | -y | --yes | --) ;; *) false ;; esac; do shift; done
  case $1 in -* | */*) return ;; esac
  case $(command -v "$1") in */${packageBin}/*) exec "$@" ;; esac
}
run_installed "$@"
exec "$AGENTHOOKS_NPX" "$@"
`;

/** Points commands such as `.venv/bin/ruff` at the main checkout, where only that has the folder. */
export function redirectToolPaths(script: string, site: ToolSite): string {
  const borrowed = listBorrowed(site);
  if (borrowed.length === 0) return script;
  return script.replace(toolPaths, (text, folder: string | undefined) => {
    const path = folder && join(site.directory, folder, folder.endsWith('node_modules') ? '.bin' : '');
    return path && isBorrowed(site, path) ? `"$${lenderVariable}"/${folder}` : text;
  });
}

/** The variables to set over `env`. None where nothing is borrowed. */
export function createBorrowingVariables(site: ToolSite, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const borrowed = listBorrowed(site);
  if (borrowed.length === 0) return {};
  const sources = borrowed.filter((path) => !path.endsWith(packageBin)).flatMap((path) => listOwnSources(path, site));
  return {
    [lenderVariable]: join(site.workspace.mainRoot, site.directory),
    ...(sources.length > 0 && { PYTHONPATH: [...sources, env.PYTHONPATH].filter(Boolean).join(delimiter) }),
    ...(borrowed.some((path) => path.endsWith(packageBin)) && wrapNpx(site, env.PATH ?? '')),
  };
}

/** An editable install points at the main checkout's code, which tests would then pass on. These are our copies of it. */
function listOwnSources(environment: string, { workspace: { root, mainRoot } }: ToolSite): string[] {
  const cwd = join(mainRoot, environment);
  return globSync('lib/*/site-packages/*.pth', { cwd })
    .flatMap((file) => readFileSync(join(cwd, file), 'utf8').split(/\r?\n/))
    .map((line) => (line.startsWith('import __editable__') ? dirname(cwd) : line))
    .filter((line) => isAbsolute(line) && isInside(mainRoot, line))
    .map((line) => join(root, relative(mainRoot, line)))
    .filter((directory) => existsSync(directory));
}

function wrapNpx({ workspace: { root, gitDirectory } }: ToolSite, searchPath: string): NodeJS.ProcessEnv {
  const others = searchPath.split(delimiter).filter((directory) => !directory.endsWith(npxFolder));
  const npx = findProgram('npx', others.join(delimiter), root);
  if (!npx || !gitDirectory) return {};
  const script = join(gitDirectory, npxFolder, 'npx');
  try {
    if (readTextIfPresent(script) !== npxWrapper) {
      makePrivateDirectory(dirname(script));
      writeFileAtomically(script, npxWrapper, 0o700);
    }
  } catch {
    // The git directory is read-only in some sandboxes, and most hooks need no npx.
    return {};
  }
  return { PATH: [dirname(script), ...others].join(delimiter), AGENTHOOKS_NPX: npx };
}
