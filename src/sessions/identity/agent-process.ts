import { ancestors, type ProcessIdentity } from '../../system/process/processes.ts';

/**
 * Finds the agent that fired this hook: the nearest ancestor that is not a shell. The agent's name is no guide, since
 * that depends on how it was installed.
 */
export function findAgentProcess(): ProcessIdentity | undefined {
  const agent = ancestors().find(({ name }) => !/^-?((ba|da|z|k|fi|t?c|a)?sh|busybox|nu)$/.test(name));
  return agent && { pid: agent.pid, started: agent.started };
}

export function isSameProcess(one: ProcessIdentity | undefined, other: ProcessIdentity | undefined): boolean {
  return one?.pid === other?.pid && one?.started === other?.started;
}
