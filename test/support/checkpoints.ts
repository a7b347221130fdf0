import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

/**
 * Every checkpoint in a sandbox's state directory and on its shelf, newest first, as
 * `{id, at, reason, root, pinned, isShelved, files: [{path, version, mode, content}]}`. A content is latin1 text, and a
 * symlink's is its target. It reads the files itself, so unlike a command it takes over and recovers nothing.
 */
export function readCheckpoints({ state, root }, gitDirectory = join(root, '.git')) {
  return [
    ...readArchive(join(state, 'checkpoints', 'checkpoints.db'), false),
    ...readArchive(join(gitDirectory, 'agenthooks', 'shelf.db'), true),
  ].sort((one, other) => other.at - one.at);
}

/** The content of every file in every checkpoint, or of every version of one path. */
export function readCheckpointed(sandbox, path?) {
  return readCheckpoints(sandbox)
    .flatMap(({ files }) => files)
    .filter((file) => path === undefined || file.path === path)
    .map(({ content }) => content);
}

function readArchive(path, isShelved) {
  if (!existsSync(path)) return [];
  using database = new DatabaseSync(path, { timeout: 30_000 });
  database.exec('BEGIN');
  if (database.prepare('PRAGMA user_version').get().user_version === 0) return [];
  const chunk = database.prepare('SELECT bytes FROM chunks WHERE number = ?');
  const readFile = ({ path, version, mode, chunks }) => {
    const content = Buffer.concat(chunks.map((number) => chunk.get(number).bytes)).toString('latin1');
    return { path, version, mode, content };
  };
  return database
    .prepare('SELECT * FROM checkpoints ORDER BY number DESC')
    .all()
    .map(({ id, at, reason, root, pinned, manifest }) => {
      return { id, at, reason, root, pinned: pinned === 1, isShelved, files: JSON.parse(manifest).files.map(readFile) };
    });
}
