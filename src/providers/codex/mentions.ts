import { globSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readRegularFile } from '../../system/files.ts';
import { listProjectFolders } from '../shared/project-folders.ts';

const note =
  'A backslash has been put after some dollar signs above. It is no part of the text, so read and quote without it.';

/**
 * Puts a backslash in each `$name` and `[$any](path)` that Codex would take as a request for a skill. It has neither a
 * switch nor an escape for that. Only what could name a skill is changed, so that shell and PHP stay as they are. A
 * plugin's skill has a colon in its name.
 */
export function escapeMentions(prompt: string, directory: string, homes: { user: string; codex: string }): string {
  const skills = listSkillNames([
    ...listProjectFolders(directory).flatMap((folder) => [join(folder, '.agents'), join(folder, '.codex')]),
    ...[join(homes.user, '.agents'), homes.codex, '/etc/codex'],
  ]);
  const escaped = prompt.replace(/\$([\w:-]+)(\]\s*\()?/g, (mention, name: string, link: string | undefined) =>
    link || skills.has(name) || /^[\w-]+:[a-z]/i.test(name) ? `$\\${mention.slice(1)}` : mention,
  );
  return escaped === prompt ? prompt : `${escaped}\n\n${note}`;
}

/** Lists the names of the skills in these folders: the one in each skill's front matter, and its folder's. */
function listSkillNames(folders: readonly string[]): Set<string> {
  // `**` follows no links, and a skill's folder is often one.
  const patterns = ['{*,*/*,.system/*}/SKILL.md', '**/SKILL.md'];
  const files = folders.flatMap((folder) => {
    const cwd = join(folder, 'skills');
    return globSync(patterns, { cwd }).map((path) => join(cwd, path));
  });
  return new Set(
    files.flatMap((path) => [
      basename(dirname(path)),
      ...(/^name:\W*([\w:-]+)/m.exec(readRegularFile(path) ?? '')?.slice(1) ?? []),
    ]),
  );
}
