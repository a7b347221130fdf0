import type { SQLInputValue } from 'node:sqlite';
import type { Store } from '../store/store.ts';
import type { ProcessIdentity } from '../system/process/processes.ts';

export type JobKind = 'bash' | 'agent';
export type JobStatus = 'queued' | 'running' | 'done' | 'failed' | 'killed' | 'interrupted' | 'superseded';

/** What to undo when a job ends. It is data and not a function, so that whoever finds the worker gone can do it. */
export interface JobCleanup {
  /** Each is a program and its arguments, run first, and only if the job was killed or interrupted. */
  stopCommands?: string[][];
  /** Removed however the job ends, without following links. */
  paths?: string[];
}

export interface Job<Details = unknown> {
  /** `<kind>-<number>` */
  id: string;
  number: number;
  kind: JobKind;
  label: string;
  /** The key of the session that owns it. */
  session: string;
  /** The key of the conversation that caused a repository session's job. */
  target: string | null;
  hook: string | null;
  cwd: string;
  /** JSON from the code that started it, such as a dispatch's agent and model. */
  details: Details;
  cleanup: JobCleanup;
  /** How many hook-started jobs may run at once, this one included. Null for a job that never queues. */
  concurrency: number | null;
  /** A newer job of the same series supersedes it while it is queued. */
  series: string | null;
  /** A review's hook and branch. The jobs of one lane run one at a time. */
  lane: string | null;
  /** The files that its hook runs on, with those of the jobs that it superseded. */
  files: string[];
  status: JobStatus;
  reason: string | null;
  exitCode: number | null;
  createdAt: number;
  startedAt: number | null;
  /**
   * When it settled: its processes were gone, and its log and evidence written. A killed job has its status before
   * that.
   */
  settledAt: number | null;
  /** The process that must settle it: its creator for a moment, then its worker. */
  keeper: ProcessIdentity;
  /** The leaders of the process groups that it has running. */
  leaders: ProcessIdentity[];
  /** How many bytes of its log `job output` has read. */
  cursor: number;
  /** Its session is still to be told that it finished. */
  unread: 0 | 1;
  evidence: { version?: number; paths?: string[] };
  /** Files changed while it ran, or may have. */
  changed: 0 | 1;
  /** Its session has taken note of its evidence, which is not shown again. */
  committed: 0 | 1;
}

/**
 * Identifies a job. The number alone could name another one, since numbers start again when a corrupt database is
 * replaced.
 */
export type JobKey = Pick<Job, 'number' | 'createdAt'>;

const jsonColumns = ['details', 'cleanup', 'files', 'keeper', 'leaders', 'evidence'];

export function isActive({ status }: Job): boolean {
  return status === 'queued' || status === 'running';
}

/** Finds any session's job by its id. `findVisibleJob` finds only those that a session may see. */
export function findJob<Details = unknown>(store: Store, id: string): Job<Details> | undefined {
  const [job] = selectJobs(store, 'number = ?', Number(/\d+$/.exec(id)?.[0] ?? 0));
  return job?.id === id ? (job as Job<Details>) : undefined;
}

export function reloadJob(store: Store, { number, createdAt }: JobKey): Job {
  const [job] = selectJobs(store, 'number = ? AND createdAt = ?', number, createdAt);
  if (!job) throw new Error(`the record of job ${number} is gone.`);
  return job;
}

/** Selects jobs by `clause`, the SQL that follows WHERE. */
export function selectJobs(store: Store, clause: string, ...values: SQLInputValue[]): Job[] {
  return store.all<Record<string, string>>(`SELECT * FROM jobs WHERE ${clause}`, ...values).map(parseRow);
}

export function insertJob(store: Store, fields: Partial<Job>): Job {
  const columns = Object.keys(fields);
  const sql = `INSERT INTO jobs (${columns}) VALUES (${columns.map(() => '?')}) RETURNING *`;
  return parseRow(store.get(sql, ...toValues(fields)) ?? {});
}

export function updateJob(store: Store, { number, createdAt }: JobKey, fields: Partial<Job>): void {
  const assignments = Object.keys(fields).map((column) => `${column} = ?`);
  const sql = `UPDATE jobs SET ${assignments} WHERE number = ? AND createdAt = ?`;
  store.run(sql, ...toValues(fields), number, createdAt);
}

function toValues(fields: Partial<Job>): SQLInputValue[] {
  return Object.entries(fields).map(([column, value]) =>
    jsonColumns.includes(column) ? JSON.stringify(value ?? null) : ((value ?? null) as SQLInputValue),
  );
}

function parseRow(row: Record<string, string>): Job {
  const parsed = jsonColumns.map((column) => [column, JSON.parse(row[column] ?? 'null')]);
  return { id: `${row.kind}-${row.number}`, ...row, ...Object.fromEntries(parsed) };
}
