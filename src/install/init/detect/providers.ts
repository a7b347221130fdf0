import { existsSync } from 'node:fs';
import { isInUse, loadProviders } from '../../entries/loaded-provider.ts';
import { isOnPath } from './programs.ts';
import type { Project } from './project.ts';

/** The providers that this project has files for, or that this person uses. A note names those that are only installed. */
export async function detectProviders(project: Project): Promise<string[]> {
  const used: string[] = [];
  const idle: string[] = [];
  for (const loaded of await loadProviders()) {
    const { name, hookSettings } = loaded.provider;
    if (loaded.setup.projectSigns.some((sign) => project.has(sign)) || isInUse(loaded)) used.push(name);
    else if (isOnPath(name) || existsSync(hookSettings.home())) idle.push(name);
  }
  if (idle.length > 0) {
    project.notes.push(
      `Installed but not used yet, and so left out: ${idle.join(', ')}. To add one, list it under "providers" in agenthooks.yaml, then run \`agenthooks install\`.`,
    );
  }
  return used;
}
