import type { Guard } from '../../guard.ts';
import { judgeCommand } from './command/judge-command.ts';
import { judgeCommit } from './others-staged.ts';

export const protectWork: Guard = async (call) => {
  const { event, agent, options, workspace } = call;
  if (event.event === 'pre-tool') return judgeCommand(call);
  if (!workspace.gitDirectory) return {};
  if (event.event === 'pre-commit') return event.provider === 'git' ? judgeCommit(call) : {};
  if (!agent || agent.call.subagent || !options.checkpoints) return {};
  if (event.event === 'prompt') return (await import('./turn/watch-turn.ts')).checkpointAtPrompt(call, agent);
  if (event.event === 'stop') return (await import('./turn/watch-turn.ts')).reportVanished(call, agent);
  return {};
};
