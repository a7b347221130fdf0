import { openProjectSecrets } from '../../../git/repository/project-secrets.ts';
import { isAfterTool } from '../../../protocol/event-names.ts';
import { type Guard, readToolCall } from '../../guard.ts';
import { checkCommit } from './check-commit.ts';
import { findForbiddenAccess } from './deny-access.ts';
import { findWrittenMask } from './deny-masks.ts';
import { maskOutput } from './mask-output.ts';
import { createScope } from './scope.ts';

export const protectSecrets: Guard = (call) => {
  const { agent, event, options, workspace } = call;
  const scope = createScope(call, workspace.root);
  if (!agent && !event.tool) return checkCommit(call, scope);
  if (isAfterTool(event.event)) return agent && options.mask ? maskOutput(call, agent, scope) : {};
  const toolCall = readToolCall(call);
  const reason =
    findForbiddenAccess(toolCall, workspace.root, scope) ??
    findWrittenMask(toolCall, openProjectSecrets(workspace, event.cwd, scope.pick));
  return reason ? { decision: 'deny', reason } : {};
};
