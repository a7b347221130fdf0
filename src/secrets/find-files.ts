// Finds secret files without walking the whole tree, since it is done after every tool call.
import { readdirSync, statSync } from 'node:fs';
import { unlessUnreadable } from '../system/files.ts';
import { hasSecretName } from './secret-files.ts';

/** One folder's entries, as absolute paths. */
export interface Listing {
  files: string[];
  /** Those of `files` that can be secret by their names. */
  suspects: string[];
  /** The subfolders worth a look. */
  folders: string[];
}

const mostFolders = 300;
const mostFiles = 20_000;
const deepest = 4;
const skipped = /^(?:\.git|\.cache|\.next|\.?venv|node_modules|vendor|dist|build|target|coverage|__pycache__)$/;
// A package's root, where dotenv files are, is seldom below one of these.
const shallow = /\/(?:src|lib|tests?|docs?|public|static|assets|\.(?!config$)[^/]*)$/;
// Some file systems keep times to two seconds, and a folder can change again within those.
const settledMs = 2000;

/** Names only, never contents. The warm worker then needs one `stat` a folder. */
const listings = new Map<string, Listing & { changedMs: number }>();

/** Lists a folder and those below it, nearest first, as far as the limits allow. */
export function listNearbyFolders(top: string): Listing[] {
  const found: Listing[] = [];
  const queue = [{ folder: top, depth: 0 }];
  let files = 0;
  for (const { folder, depth } of queue) {
    const listing = listFolder(folder);
    files += listing.files.length;
    if (found.push(listing) === mostFolders || (depth > 0 && files > mostFiles)) break;
    if (depth === deepest || (depth > 0 && shallow.test(folder))) continue;
    queue.push(...listing.folders.slice(0, mostFolders).map((each) => ({ folder: each, depth: depth + 1 })));
  }
  return found;
}

export function listFolder(folder: string): Listing {
  const changedMs = unlessUnreadable(() => statSync(folder, { throwIfNoEntry: false }))?.ctimeMs ?? 0;
  const known = listings.get(folder);
  if (known?.changedMs === changedMs) return known;
  const entries = (changedMs && unlessUnreadable(() => readdirSync(folder, { withFileTypes: true }))) || [];
  const prefix = folder.replace(/\/?$/, '/');
  const files = entries.filter((entry) => !entry.isDirectory()).map(({ name }) => prefix + name);
  const folders = entries
    .filter((entry) => entry.isDirectory() && !skipped.test(entry.name))
    .map(({ name }) => prefix + name);
  const listing = { files, suspects: files.filter(hasSecretName), folders, changedMs };
  if (listings.size > 10 * mostFolders) listings.clear();
  if (Date.now() - changedMs > settledMs) listings.set(folder, listing);
  return listing;
}
