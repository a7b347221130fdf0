import type { Workspace } from '../../../git/workspace.ts';
import { isBeforeTool } from '../../../protocol/event-names.ts';
import { isInside } from '../../../system/paths.ts';
import { loadConfigInForce } from '../../match/load-config.ts';
import { dropSwitchedOff } from '../../match/switches.ts';
import type { Exchange } from './exchange.ts';
import { locateWorkspace } from './locate-workspace.ts';

/** Splits a tool call into one exchange per workspace. One patch can span repositories, and each judges its own files. */
export function splitByWorkspace(exchange: Exchange): Exchange[] {
  const { provider, call, workspace } = exchange;
  if (call.paths.length < 2) return [exchange, ...viewFromOuter(exchange)];
  const sessionDirectory = provider.sessionDirectory();
  const shares = new Map([[workspace.root, { ...exchange, call: { ...call, paths: [] as string[] } }]]);
  for (const path of call.paths) {
    const owner = locateWorkspace({ cwd: call.cwd, path, sessionDirectory });
    if (!shares.has(owner.root)) shares.set(owner.root, { ...viewFrom(owner, exchange), call: { ...call, paths: [] } });
    shares.get(owner.root)?.call.paths.push(path);
  }
  const owners = [...shares.values()];
  return [...owners, ...owners.flatMap(viewFromOuter)];
}

/**
 * Adds the session's own repository when the call is about a submodule or a nested clone. Installing hooks in one of
 * those must not take away the outer guards.
 */
function viewFromOuter(exchange: Exchange): Exchange[] {
  const { provider, event, workspace } = exchange;
  if (!isBeforeTool(event.event)) return [];
  const sessionDirectory = provider.sessionDirectory();
  if (isInside(workspace.root, sessionDirectory)) return [];
  const outer = locateWorkspace({ cwd: sessionDirectory, path: undefined, sessionDirectory });
  if (outer.commonDirectory === workspace.commonDirectory || !isInside(outer.root, workspace.root)) return [];
  const view = viewFrom(outer, exchange);
  return [{ ...view, hooks: view.hooks.filter(({ layer }) => layer !== 'user') }];
}

/** The same event, as another workspace and its hooks see it. */
export function viewFrom(workspace: Workspace, exchange: Exchange): Exchange {
  const config = loadConfigInForce(workspace);
  const event = { ...exchange.event, root: workspace.root };
  return { ...exchange, workspace, config, event, hooks: dropSwitchedOff(config.hooks, workspace) };
}
