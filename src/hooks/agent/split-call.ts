import type { Workspace } from '../../git/workspace.ts';
import { isInside } from '../../system/paths.ts';
import { loadConfigInForce } from '../load-config.ts';
import { dropSwitchedOff } from '../switches.ts';
import type { AgentCall } from './agent-call.ts';
import { locateWorkspace } from './locate-workspace.ts';

/** A call as each workspace with a say in it sees it. One patch can span repositories, and each judges its own files. */
export function splitByWorkspace(agent: AgentCall): [AgentCall, ...AgentCall[]] {
  const { provider, call, workspace } = agent;
  if (call.paths.length < 2) return [agent, ...viewFromOuter(agent)];
  const sessionDirectory = provider.sessionDirectory();
  const shares = new Map([[workspace.root, { ...agent, call: { ...call, paths: [] as string[] } }]]);
  for (const path of call.paths) {
    const owner = locateWorkspace({ cwd: call.cwd, path, sessionDirectory });
    if (!shares.has(owner.root)) shares.set(owner.root, { ...viewFrom(owner, agent), call: { ...call, paths: [] } });
    shares.get(owner.root)?.call.paths.push(path);
  }
  const [own = agent, ...others] = shares.values();
  return [own, ...others, ...[own, ...others].flatMap(viewFromOuter)];
}

/** Installing hooks in a submodule or a nested clone must not take away the guards of the session's repository. */
function viewFromOuter(agent: AgentCall): AgentCall[] {
  const { provider, event, workspace } = agent;
  if (event.event !== 'pre-tool' && event.event !== 'permission') return [];
  const sessionDirectory = provider.sessionDirectory();
  if (isInside(workspace.root, sessionDirectory)) return [];
  const outer = locateWorkspace({ cwd: sessionDirectory, path: undefined, sessionDirectory });
  if (outer.commonDirectory === workspace.commonDirectory || !isInside(outer.root, workspace.root)) return [];
  const view = viewFrom(outer, agent);
  return [{ ...view, hooks: view.hooks.filter(({ layer }) => layer !== 'user') }];
}

function viewFrom(workspace: Workspace, agent: AgentCall): AgentCall {
  const config = loadConfigInForce(workspace);
  const event = { ...agent.event, root: workspace.root };
  return { ...agent, workspace, config, event, hooks: dropSwitchedOff(config.hooks, workspace) };
}
