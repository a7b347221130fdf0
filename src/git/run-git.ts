import { closeSync, fstatSync, readSync } from 'node:fs';
import { errorCode } from '../system/errors.ts';
import { openUnnamedFile } from '../system/process/scratch.ts';

export interface GitOptions {
  cwd: string;
  input?: string | Uint8Array;
  /** The whole environment; ours by default. */
  env?: NodeJS.ProcessEnv;
  timeoutMs?: number;
  /** git is stopped once it has printed more than this, and that counts as success. */
  maxBytes?: number;
  /** An open file that takes the output, which is then not returned. */
  output?: number;
}

type AsyncGitOptions = Omit<GitOptions, 'maxBytes' | 'output'>;

interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

/** Runs git and returns its stdout. Throws with git's own message when git fails. */
export function git(args: readonly string[], options: GitOptions): Buffer {
  return outputOf(args, tryGit(args, options));
}

/** `git` without the wait, for calls that can overlap. As with `startGit`, the call must be safe to repeat. */
export async function gitAsync(args: readonly string[], options: AsyncGitOptions): Promise<Buffer> {
  return outputOf(args, await startGit(args, options));
}

/** What git prints, trimmed, for a question to which failing is an answer: it then prints nothing. */
export function askGit(args: readonly string[], cwd: string): string {
  return tryGit(args, { cwd }).stdout.toString().trim();
}

/** Runs git and reports whether it succeeded. Every git call goes through here, or through `startGit`. */
export function tryGit(args: readonly string[], options: GitOptions): GitResult {
  const stdin = openInput(options);
  try {
    const { status, stdout, stderr, error } = process.getBuiltinModule('node:child_process').spawnSync('git', args, {
      ...spawnOptions(options),
      stdio: [stdin, options.output ?? 'pipe', 'pipe'],
      maxBuffer: options.maxBytes ?? Number.POSITIVE_INFINITY,
    });
    if (errorCode(error) === 'ENOBUFS') return { ok: true, stdout, stderr: '' };
    if (error) throw explainFailedStart(error, options.cwd);
    return { ok: status === 0, stdout, stderr: stderr.toString().trim() };
  } finally {
    if (stdin !== 'ignore') closeSync(stdin);
  }
}

/**
 * `tryGit` without the wait, for calls that can overlap. The output goes to scratch files, whose disk may be full, so
 * a call that fails is made once more with pipes, and must be safe to repeat.
 */
export async function startGit(args: readonly string[], options: AsyncGitOptions): Promise<GitResult> {
  const stdin = openInput(options);
  const [stdout, stderr] = [openUnnamedFile(), openUnnamedFile()];
  try {
    const status = await new Promise((resolve, reject) => {
      process
        .getBuiltinModule('node:child_process')
        .spawn('git', args, { ...spawnOptions(options), stdio: [stdin, stdout, stderr] })
        .on('error', (error) => reject(explainFailedStart(error, options.cwd)))
        .on('exit', resolve);
    });
    const result = { ok: status === 0, stdout: readFromStart(stdout), stderr: readFromStart(stderr).toString().trim() };
    if (result.ok || status === null) return result;
    const repeated = tryGit(args, options);
    return repeated.ok || !result.stderr ? repeated : result;
  } finally {
    if (stdin !== 'ignore') closeSync(stdin);
    closeSync(stdout);
    closeSync(stderr);
  }
}

/** The stdout of a call that succeeded. For one that failed, it throws with git's own message. */
export function outputOf(args: readonly string[], { ok, stdout, stderr }: GitResult): Buffer {
  if (!ok) throw new Error(`git ${args.find((arg) => /^[a-z-]+$/.test(arg) && arg[0] !== '-')} failed: ${stderr}`);
  return stdout;
}

/** Options that run git in a git directory. It must be named under `safe.bareRepository=explicit`, which Copilot sets. */
export function inGitDirectory(directory: string): GitOptions {
  return { cwd: directory, env: { ...process.env, GIT_DIR: directory } };
}

/** Splits the output of a `-z` command. */
export function splitOnNul(output: Buffer): string[] {
  return output.toString().split('\0').slice(0, -1);
}

/** The input of a `-z --stdin` command. */
export function joinWithNul(paths: readonly string[]): string {
  return paths.map((path) => `${path}\0`).join('');
}

/** Puts the input in a file, because agents' sandboxes refuse the socket pair that Node would use for stdin. */
function openInput({ input }: GitOptions): number | 'ignore' {
  return input === undefined ? 'ignore' : openUnnamedFile(input);
}

function spawnOptions({ cwd, env = process.env, timeoutMs }: GitOptions) {
  // Turn optional locks off, so that a look at the repository never takes the index lock from under someone's commit.
  return { cwd, env: { ...env, GIT_OPTIONAL_LOCKS: '0' }, timeout: timeoutMs };
}

function explainFailedStart(error: Error, cwd: string): Error {
  return errorCode(error) === 'ENOENT' ? new Error(`could not run git in ${cwd}: is it on PATH?`) : error;
}

function readFromStart(descriptor: number): Buffer {
  const bytes = Buffer.allocUnsafe(fstatSync(descriptor).size);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, 0));
}
