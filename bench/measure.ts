import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { execaSync } from 'execa';
import type { Scratch } from './scratch.ts';

export interface Subject {
  scratch: Scratch;
  command: readonly [string, ...string[]];
  input?: string;
  /** What stdout must hold, so that a quick failure cannot pass for a quick success. */
  expect?: string;
  /** Untimed, before each run. */
  prepare?(): void;
  /** Untimed, after each run. Throws unless the work was really done. */
  verify?(): void;
}

export interface Finding {
  name: string;
  value: number;
  /** The most that `value` may be; absent for a figure that is only reported. */
  target?: number;
  unit: '×' | ' MB' | '';
  detail: string;
}

/** Whole processes, spawn to exit, taken in turn so that all meet the same noise. Returns each one's times in ms. */
export function timeInterleaved<Name extends string>(
  subjects: Record<Name, Subject>,
  rounds: number,
): Record<Name, number[]> {
  const entries = Object.entries<Subject>(subjects).map(([name, subject]) => ({
    name,
    subject,
    times: [] as number[],
  }));
  // Round 0 warms the caches.
  for (let round = 0; round <= rounds; round++) {
    for (const { subject, times } of round % 2 ? entries : entries.toReversed()) {
      const elapsed = timeOnce(subject);
      if (round > 0) times.push(elapsed);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, times])) as Record<Name, number[]>;
}

/** The median of the ratios within each round. */
export function compare(
  name: string,
  times: readonly number[],
  reference: readonly number[],
  target?: number,
): Finding {
  const value = median(times.map((time, round) => time / (reference[round] ?? Number.NaN)));
  return {
    name,
    value,
    target,
    unit: '×',
    detail: `${median(times).toFixed(1)} ms against ${median(reference).toFixed(1)} ms`,
  };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export function measurePeakMegabytes({ scratch, command, input }: Subject): number {
  const isMac = process.platform === 'darwin';
  const options = { cwd: scratch.root, env: scratch.env, extendEnv: false, input };
  const { stderr } = execaSync('/usr/bin/time', [isMac ? '-l' : '-v', ...command], options);
  const [, bytes, kibibytes] = /(\d+) +maximum resident|Maximum resident set size \(kbytes\): (\d+)/.exec(stderr) ?? [];
  return (bytes ? Number(bytes) : Number(kibibytes) * 1024) / 1e6;
}

/**
 * A running process's memory, or undefined if it has gone. On Linux it is the peak, since the kernel can take the
 * executable's pages back and so hide growth. Elsewhere it is a sample.
 */
export function readResidentMegabytes(pid: number | undefined): number | undefined {
  try {
    const kibibytes =
      process.platform === 'linux'
        ? /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]
        : execaSync('ps', ['-o', 'rss=', '-p', String(pid)]).stdout;
    return kibibytes ? (Number(kibibytes) * 1024) / 1e6 : undefined;
  } catch {
    return undefined;
  }
}

// Starting a process from here takes some milliseconds, and more as this process grows. Perl is small, and stays so.
const timer = `use Time::HiRes 'time';
open my $report, '>&=', 3 or die;
my $start = time; my $status = system { $ARGV[0] } @ARGV;
print $report 1000 * (time - $start); exit($status != 0)`;

function timeOnce({ scratch, command, input, expect = '', prepare, verify }: Subject): number {
  prepare?.();
  const { status, stdout, stderr, output } = spawnSync('perl', ['-e', timer, '--', ...command], {
    cwd: scratch.root,
    env: scratch.env,
    input,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
  });
  if (status !== 0 || !stdout.includes(expect)) throw new Error(`${command.join(' ')} failed: ${stdout}${stderr}`);
  verify?.();
  return Number(output[3]);
}
