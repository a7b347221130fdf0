import { readFixture } from '../providers/support.ts';

/** Writes a config, and the entries and Codex's trust that release 0.1.0 made of it. Returns the files' texts. */
export function writeReleasedEntries(sandbox): Record<string, string> {
  const files: Record<string, string> = JSON.parse(readFixture(sandbox, 'released-entries', 'files.json'));
  for (const [name, text] of Object.entries(files)) {
    const path = name.replace('~', sandbox.home);
    sandbox.write(path, (sandbox.exists(path) ? `${sandbox.read(path)}\n` : '') + text);
  }
  return files;
}
