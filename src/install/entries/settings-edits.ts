import type { SetupRequest } from '../../providers/contracts/setup.ts';
import type { PlannedFiles } from '../../system/edit/planned-files.ts';
import { describeError } from '../../system/errors.ts';
import { mergePlans, type Plan, planEdits } from '../plan.ts';
import type { LoadedProvider } from './loaded-provider.ts';

/** Has a provider's setup edit its files for each request. The notes and problems start with the provider's title. */
export function planSettingsEdits({ provider, setup }: LoadedProvider, requests: readonly SetupRequest[]): Plan {
  const problems: string[] = [];
  // Turns an error into a problem, so that a broken MCP file or personal file does not cost the committed entries.
  const attempt = (edit: () => string[]): string[] => {
    try {
      return edit();
    } catch (error) {
      problems.push(describeError(error));
      return [];
    }
  };
  const register = (request: SetupRequest, files: PlannedFiles): string[] =>
    attempt(() => setup.registerMcpServer(request, files));
  const configure = (request: SetupRequest, files: PlannedFiles): string[] =>
    request.scope === 'project' || requests.length === 1
      ? setup.configure(request, files)
      : attempt(() => setup.configure(request, files));
  // The MCP server is added last and removed first, so the file that brought a new folder is the one to remove it.
  const edits = planEdits((files) => [
    ...requests.filter(({ mcp }) => !mcp).flatMap((request) => register(request, files)),
    ...requests.flatMap((request) => configure(request, files)),
    ...requests.filter(({ mcp }) => mcp).flatMap((request) => register(request, files)),
  ]);
  const plan = mergePlans([edits, { problems }]);
  const label = (text: string): string => `${provider.title}: ${text}`;
  return { ...plan, notes: [...new Set(plan.notes)].map(label), problems: plan.problems.map(label) };
}
