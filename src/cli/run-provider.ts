// `run --provider <name>`: the per-event path. It is in the snapshot, so it reads its few flags without cac.
import { answerAgent } from '../hooks/agent/answer-agent.ts';
import { runGitHook } from '../hooks/git/run-git-hook.ts';
import { areHooksOff } from '../hooks/switches.ts';
import { isGitEvent } from '../protocol/event-names.ts';
import { findProvider, providers } from '../providers/table.ts';
import { limit, MiB } from '../system/limits.ts';
import { readStdin, warn, writeStderr, writeStdout } from '../system/stdio.ts';

export function isProviderCall(args: readonly string[]): boolean {
  return args[0] === 'run' && readFlag(args, '--provider') !== undefined;
}

/** Returns the exit code. For an agent it is always 0 and the reply says the rest, since to most of them 2 means "block". */
export async function runProviderCall(args: readonly string[]): Promise<number> {
  const name = readFlag(args, '--provider') ?? '';
  const native = readFlag(args, '--event');
  if (name === 'git') return runGit(native, args.includes('--') ? args.slice(args.indexOf('--') + 1) : []);
  const input = readStdin(limit('payloadBytes', 32 * MiB));
  const provider = findProvider(name);
  if (!provider) {
    // A teammate's newer version may have committed the entry.
    warn(
      `no hook ran: this version has no provider "${name}". It has git, ${providers.map((each) => each.name).join(', ')}.`,
    );
    return 0;
  }
  const delivery = { provider, native, entry: readFlag(args, '--entry') ?? 'project' };
  const reply = areHooksOff() ? { stdout: provider.noOpinion, stderr: '' } : await answerAgent(delivery, input);
  writeStderr(reply.stderr);
  writeStdout(reply.stdout);
  return 0;
}

function runGit(hook: string | undefined, args: readonly string[]): Promise<number> | number {
  if (hook !== undefined && isGitEvent(hook)) return runGitHook(hook, args);
  warn(`--provider git expects --event with the name of a git hook, and got ${hook ? `"${hook}"` : 'none'}.`);
  return 2;
}

/** Unknown flags are ignored, so that a later version's entry still works. */
function readFlag(args: readonly string[], flag: string): string | undefined {
  for (const [index, arg] of args.entries()) {
    if (arg === '--') break;
    if (arg === flag) return args[index + 1];
    if (arg.startsWith(`${flag}=`)) return arg.slice(flag.length + 1);
  }
  return undefined;
}
