import { closeSync } from 'node:fs';
import { errorCode } from '../system/errors.ts';
import { openUnnamedFile } from '../system/scratch.ts';

export interface GitOptions {
  cwd: string;
  input?: string | Uint8Array;
  /** The whole environment; ours by default. */
  env?: NodeJS.ProcessEnv;
  timeoutMs?: number;
}

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

/** Throws with git's own message when git fails. */
export function git(args: readonly string[], options: GitOptions): Buffer {
  const { ok, stdout, stderr } = tryGit(args, options);
  if (!ok) throw new Error(`git ${args.find((arg) => /^[a-z-]+$/.test(arg) && arg[0] !== '-')} failed: ${stderr}`);
  return stdout;
}

/** Every git call goes through here. */
export function tryGit(args: readonly string[], { cwd, input, env = process.env, timeoutMs }: GitOptions): GitResult {
  // Agents' sandboxes refuse the socket pair that Node would use for stdin.
  const stdin = input === undefined ? 'ignore' : openUnnamedFile(input);
  try {
    const { status, stdout, stderr, error } = process.getBuiltinModule('node:child_process').spawnSync('git', args, {
      cwd,
      // A look at the repository must never take the index lock from under someone's commit.
      env: { ...env, GIT_OPTIONAL_LOCKS: '0' },
      stdio: [stdin, 'pipe', 'pipe'],
      maxBuffer: Number.POSITIVE_INFINITY,
      timeout: timeoutMs,
    });
    if (errorCode(error) === 'ENOENT') throw new Error(`could not run git in ${cwd}: is it on PATH?`);
    if (error) throw error;
    return { ok: status === 0, stdout, stderr: stderr.toString().trim() };
  } finally {
    if (stdin !== 'ignore') closeSync(stdin);
  }
}

/** Splits the output of a `-z` command. */
export function splitOnNul(output: Buffer): string[] {
  return output.toString().split('\0').slice(0, -1);
}
