import { openProjectSecrets } from '../../../git/repository/project-secrets.ts';
import { isAfterTool } from '../../../protocol/event-names.ts';
import type { Guard } from '../../guard.ts';
import { checkCommit } from './check-commit.ts';
import { findForbiddenAccess } from './deny-access.ts';
import { findWrittenMask } from './deny-masks.ts';
import { maskOutput } from './mask-output.ts';
import { createScope } from './scope.ts';

export const protectSecrets: Guard = (call) => {
  const { agent, event, options, workspace } = call;
  const scope = createScope(call, workspace.root);
  if (!agent) return checkCommit(call, scope);
  if (isAfterTool(event.event)) return options.mask ? maskOutput(call, agent, scope) : {};
  const reason =
    findForbiddenAccess(agent.call, workspace.root, scope) ??
    findWrittenMask(agent.call, openProjectSecrets(workspace, event.cwd, scope.pick));
  return reason ? { decision: 'deny', reason } : {};
};
