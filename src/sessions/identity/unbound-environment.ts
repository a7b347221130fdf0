import { git } from '../../git/run-git.ts';
import { providers } from '../../providers/table.ts';
import { matchesWildcard } from '../../system/text.ts';
import { generationVariable } from '../children/generation-token.ts';

/** The names in `env` that tie a process to no session and no repository, and so may pass to an agent that we start. */
export function listUnboundVariables(env: NodeJS.ProcessEnv, directory: string): string[] {
  const names = Object.keys(env);
  const bound = [
    generationVariable,
    'AGENTHOOKS_EVENT',
    // git sets it for its hooks, and it would date every commit that the agent makes.
    'GIT_AUTHOR_DATE',
    ...providers.flatMap(({ sessionVariables }) => sessionVariables),
    ...(names.some((name) => name.startsWith('GIT_')) ? listRepositoryVariables(directory) : []),
  ];
  return names.filter((name) => !bound.some((pattern) => matchesWildcard(pattern, name)));
}

function listRepositoryVariables(directory: string): string[] {
  return git(['rev-parse', '--local-env-vars'], { cwd: directory }).toString().trim().split('\n');
}
