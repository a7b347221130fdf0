import { existsSync } from 'node:fs';
import { providers } from '../../../providers/table.ts';
import { isOnPath } from '../programs.ts';
import type { Project } from '../project.ts';

/** The providers that this project has files for, or that this person has installed. */
export async function detectAgents(project: Project): Promise<string[]> {
  const found = await Promise.all(
    providers.map(async (provider) => {
      const { name } = provider;
      const { homeDirectory, projectSigns = [`.${name}`] } = await provider.loadSetup();
      const isUsed = projectSigns.some((sign) => project.has(sign)) || existsSync(homeDirectory()) || isOnPath(name);
      return isUsed ? name : [];
    }),
  );
  return found.flat();
}
