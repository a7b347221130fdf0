// `run --provider <name>`: the per-event path. It is in the snapshot, so it reads its few flags without cac.

import type { Handoff } from '../detach/handoff.ts';
import { lookAheadFlag } from '../git/changes/look-ahead.ts';
import { answerCall } from '../hooks/agent/answer-call.ts';
import { runDetachedHooks } from '../hooks/agent/detached-call.ts';
import type { Invocation, Reply } from '../hooks/agent/reply/reply.ts';
import { type KeepWiring, runGitHook } from '../hooks/git/run-git-hook.ts';
import { areHooksOff } from '../hooks/match/switches.ts';
import { isGitEvent } from '../protocol/event-names.ts';
import { wakeSuffix } from '../providers/shared/entry-command.ts';
import { findProvider, providers } from '../providers/table.ts';
import { debug, isDebugging, sendDebugToLog } from '../system/debug.ts';
import { warn, writeStderr, writeStdout } from '../system/stdio.ts';
import { explainColdCall, readCallInput } from '../warm/fallback.ts';
import { needsWarmWorker, startWarmWorker } from '../warm/supervise.ts';

export function isProviderCall(args: readonly string[]): boolean {
  return args[0] === 'run' && readFlag(args, '--provider') !== undefined;
}

/**
 * Returns the exit code. For an agent's event it is always 0 and the reply says the rest, since to most of them 2 means
 * "block".
 */
export async function runProviderCall(args: readonly string[], keepWiring: KeepWiring): Promise<number> {
  const name = readFlag(args, '--provider');
  if (name === 'git') return runGit(args, keepWiring);
  sendDebugToLog();
  const { input, ticket, undelivered } = readCallInput();
  const sleeper = providers.find((each) => each.name + wakeSuffix === name);
  if (sleeper)
    return areHooksOff() ? 0 : (await import('../relay/wake-from-hook.ts')).wakeFromHook(sleeper, input.bytes);
  const invocation = readInvocation(args, keepWiring);
  if (!invocation) {
    // A teammate's newer version may have committed the entry.
    const known = providers.map((each) => each.name).join(', ');
    warn(`no hook ran: this version has no provider "${name}". It has git, ${known}.`);
    return 0;
  }
  const startsWorker = !invocation.workerArgs && needsWarmWorker();
  if (isDebugging()) debug(`cold call: ${explainColdCall(invocation, ticket, startsWorker)}`);
  const reply: Reply = areHooksOff()
    ? { stdout: invocation.provider.noOpinion, stderr: '' }
    : (undelivered ?? (await answerCall(invocation, input)));
  writeStderr(reply.stderr);
  if (writeStdout(reply.stdout)) reply.onWritten?.();
  if (startsWorker) startWarmWorker();
  return 0;
}

/** The worker of an `--async` call, which has that call's other arguments. */
export async function runDetachedCall({ payload, context }: Handoff): Promise<void> {
  const invocation = readInvocation(process.argv.slice(2));
  if (!invocation) throw new Error('started without a provider');
  await runDetachedHooks(invocation, payload, context);
}

export function readInvocation(args: readonly string[], keepWiring?: KeepWiring): Invocation | undefined {
  const provider = findProvider(readFlag(args, '--provider') ?? '');
  const workerArgs = args.filter((arg, index) => arg !== '--async' || index > countFlags(args));
  return (
    provider && {
      provider,
      native: readFlag(args, '--event'),
      entry: readFlag(args, '--entry') ?? 'project',
      keepWiring,
      workerArgs: workerArgs.length < args.length ? workerArgs : undefined,
    }
  );
}

function runGit(args: readonly string[], keepWiring: KeepWiring): Promise<number> | number {
  const hook = readFlag(args, '--event');
  const [flags, hookArgs] = [args.slice(0, countFlags(args)), args.slice(countFlags(args) + 1)];
  if (hook !== undefined && isGitEvent(hook))
    return runGitHook(hook, hookArgs, flags.includes(lookAheadFlag), keepWiring);
  warn(`--provider git expects --event with the name of a git hook, and got ${hook ? `"${hook}"` : 'none'}.`);
  return 2;
}

/** Reads one flag's value. Unknown flags are ignored, so that a later version's entry still works. */
function readFlag(args: readonly string[], flag: string): string | undefined {
  for (const [index, arg] of args.slice(0, countFlags(args)).entries()) {
    if (arg === flag) return args[index + 1];
    if (arg.startsWith(`${flag}=`)) return arg.slice(flag.length + 1);
  }
  return undefined;
}

function countFlags(args: readonly string[]): number {
  return args.includes('--') ? args.indexOf('--') : args.length;
}
