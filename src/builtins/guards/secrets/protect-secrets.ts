import { isAfterTool } from '../../../protocol/event-names.ts';
import type { Guard } from '../../guard.ts';
import { checkCommit } from './check-commit.ts';
import { maskOutput } from './mask-output.ts';
import { createScope } from './scope.ts';

export const protectSecrets: Guard = (call) => {
  const { agent, event, options, workspace } = call;
  const scope = createScope(call, workspace.root);
  if (!agent) return checkCommit(call, scope);
  if (isAfterTool(event.event)) return options.mask ? maskOutput(call, agent, scope) : {};
  return {};
};
