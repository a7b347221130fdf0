import { globSync } from 'node:fs';
import { join } from 'node:path';

// Linux's, and macOS's.
const directories = ['/etc/claude-code', '/Library/Application Support/ClaudeCode'];

/** Lists the managed settings, strongest first: a drop-in overrides the main file, and those before it by name. */
export function listManagedSettings(): string[] {
  return directories.flatMap((cwd) =>
    ['managed-settings.json', ...globSync('managed-settings.d/*.json', { cwd }).sort()]
      .reverse()
      .map((name) => join(cwd, name)),
  );
}
