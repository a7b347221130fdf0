// Where Node may look for a module on behalf of the project's own code. It does so out of the tracer's sight.
import { dirname, join, resolve } from 'node:path';
import { listUpwards } from '../../../tools/project-tools.ts';
import type { DiskView } from '../disk-view.ts';

const endings = ['', '.js', '.json', '.cjs', '.mjs', '.ts', '/index.js', '/package.json'];
const namedImport = /(?:from|import|require|resolve)[\s(]*["'`](\.{0,2}\/[^"'`\0\n]*|[\w@][\w./-]*(?=["'`]))/g;
const computedImport = /\bimport\((?!\s*(["'])[^"']*\1\s*[,)])/;

/** For all that a script imports. Throws if it computes a name, since an import that fails leaves no trace. */
export function listImportLookups(script: string, view: DiskView): string[] {
  if (!view.stat(script)?.isFile()) return [];
  const text = view.readText(script);
  if (computedImport.test(text)) throw new Error(`${script} computes what it imports`);
  return [
    ...listUpwards(dirname(script), ['package.json']),
    ...[...text.matchAll(namedImport)].flatMap(([, name = '']) => listLookups(dirname(script), name, view)),
  ];
}

/** For one name. A package's files count by the paths that lead to them, which shows a link that is turned elsewhere. */
export function listLookups(folder: string, name: string, view: DiskView): string[] {
  const withEndings = (path: string): string[] => endings.map((ending) => join(path + ending));
  if (/^[./]/.test(name)) return withEndings(resolve(folder, name));
  const [packageName = ''] = /^(@[^/]*\/)?[^/]*/.exec(name) ?? [];
  return listUpwards(folder, [`node_modules/${packageName}`]).flatMap((path) =>
    view.stat(path) ? [join(path, 'package.json'), ...withEndings(path + name.slice(packageName.length))] : path,
  );
}
