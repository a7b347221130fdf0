import type { SQLInputValue } from 'node:sqlite';
import type { Store } from '../store/store.ts';
import type { ProcessIdentity } from '../system/process/processes.ts';

export type JobKind = 'bash' | 'agent';
export type JobStatus = 'queued' | 'running' | 'done' | 'failed' | 'killed' | 'interrupted' | 'superseded';

/** It is data and not a function, so that whoever finds the worker gone can still carry it out. */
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
  /** The facts of whoever started it. */
  details: Details;
  cleanup: JobCleanup;
  /** How many hook-started jobs may run at once, this one included. Null for a job that never queues. */
  concurrency: number | null;
  series: string | null;
  /** Its own files, and those of the jobs that it superseded. */
  files: string[];
  status: JobStatus;
  reason: string | null;
  exitCode: number | null;
  createdAt: number;
  startedAt: number | null;
  /** When its processes were gone, and its log and evidence written. A killed job has its status before that. */
  settledAt: number | null;
  /** The process that answers for it: its creator for a moment, then its worker. */
  keeper: ProcessIdentity;
  /** The leaders of the process groups that it has running. */
  leaders: ProcessIdentity[];
  cursor: number;
  unread: 0 | 1;
  evidence: { version?: number; paths?: string[] };
  changed: 0 | 1;
  committed: 0 | 1;
}

/** Numbers start again when a corrupt database is replaced, so a number alone could name another job. */
export type JobKey = Pick<Job, 'number' | 'createdAt'>;

const jsonColumns = ['details', 'cleanup', 'files', 'keeper', 'leaders', 'evidence'];

export function isActive({ status }: Job): boolean {
  return status === 'queued' || status === 'running';
}

/** Whoever owns it. What a session may see is decided by `findVisibleJob`. */
export function findJob<Details = unknown>(store: Store, id: string): Job<Details> | undefined {
  const [job] = selectJobs(store, 'number = ?', Number(/\d+$/.exec(id)?.[0] ?? 0));
  return job?.id === id ? (job as Job<Details>) : undefined;
}

export function reloadJob(store: Store, { number, createdAt }: JobKey): Job {
  const [job] = selectJobs(store, 'number = ? AND createdAt = ?', number, createdAt);
  if (!job) throw new Error(`the record of job ${number} is gone.`);
  return job;
}

/** `clause` is what follows WHERE. */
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
