import type { Launch, McpProbe } from '../providers/contracts/mcp.ts';
import { providers } from '../providers/table.ts';
import { readRegularFile } from '../system/files.ts';
import { sha256 } from '../system/hash.ts';
import { matchesWildcard } from '../system/text.ts';

const formatVersion = 1;
const incidentalVariables = ['PWD', 'OLDPWD', 'SHLVL', '_', 'AGENTHOOKS_*'];

/** An inventory's key, equal for two sessions that were launched alike. JSON keeps its fields apart. */
export function computeCacheKey(provider: string, { directory }: Launch, probe: McpProbe): string {
  const { program, args, files } = probe;
  const variables = Object.entries(readLaunchEnvironment(probe))
    .filter(([name]) => !incidentalVariables.some((pattern) => matchesWildcard(pattern, name)))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const contents = files.map(readRegularFile);
  return sha256(JSON.stringify([formatVersion, provider, directory, program, args, contents, variables]));
}

/** The environment for a probe: ours and the probe's own, without the variables that tie a process to a session. */
export function readLaunchEnvironment({ env }: McpProbe): NodeJS.ProcessEnv {
  const patterns = providers.flatMap(({ sessionVariables }) => sessionVariables);
  return Object.fromEntries(
    Object.entries({ ...process.env, ...env }).filter(
      ([name, value]) => value !== undefined && !patterns.some((pattern) => matchesWildcard(pattern, name)),
    ),
  );
}
