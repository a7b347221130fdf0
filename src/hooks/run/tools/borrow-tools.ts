// What it takes, besides PATH, for a linked worktree to run the main checkout's tools on its own files.
import { delimiter, dirname, join } from 'node:path';
import { debugError } from '../../../system/debug.ts';
import { readTextIfPresent, writeFileAtomically } from '../../../system/files.ts';
import { makePrivateDirectory } from '../../../system/paths.ts';
import { findProgram } from '../../../system/process/find-program.ts';
import npxWrapper from './npx-wrapper.sh?raw';
import { isBorrowed, lenderVariable, listBorrowed, packageBin, type ToolSite } from './project-tools.ts';

// Quoted text, and all that follows a `cd` or a here-document, is matched only so that it is skipped.
const skipped = /'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?:\bcd\s|<<).*/s;
const commandStart = /(?<=(?:^|[\n;&|(])\s*(?:(?:\.|source|exec|node|then|else|do|if|!|\w+=[^\s'"]*)\s+)*)/;
const toolFolder = /((?:[\w.-]+\/)*?(?:\.?venv(?=\/bin\/)|node_modules(?=\/)))/;
const toolPaths = new RegExp(`${skipped.source}|(?=[\\w.])${commandStart.source}${toolFolder.source}`, 'gs');

const npxFolder = join('agenthooks', 'borrowing');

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
  return {
    [lenderVariable]: join(site.workspace.mainRoot, site.directory),
    ...(borrowed.some((path) => path.endsWith(packageBin)) && wrapNpx(site, env.PATH ?? '')),
  };
}

export function borrowsPython(site: ToolSite): boolean {
  return listBorrowed(site).some((path) => !path.endsWith(packageBin));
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
  } catch (error) {
    // The git directory is read-only in some sandboxes, and most hooks need no npx.
    debugError('writing the npx wrapper', error);
    return {};
  }
  return { PATH: [dirname(script), ...others].join(delimiter), AGENTHOOKS_NPX: npx };
}
