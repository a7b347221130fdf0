// Records the start and the end of each tool call that may change a file. The warm worker does this on every such call.

import { workspaceAt } from '../../../git/workspace.ts';
import { findJob } from '../../../jobs/job.ts';
import type { Tool } from '../../../protocol/event.ts';
import type { Verdict } from '../../../protocol/verdict.ts';
import { readReplacedText, runsInBackground } from '../../../providers/shared/tool-reports.ts';
import {
  type CallKind,
  type Doubt,
  findOpenCall,
  hasSeenCall,
  insertCall,
  markAsked,
  readLastEnd,
  type StoredCall,
  type ToolCall,
  updateCall,
} from '../../../sessions/authorship/calls.ts';
import { observeFiles, type SeenVersion } from '../../../sessions/authorship/history.ts';
import { hashBlob, holdsBlob, missing } from '../../../sessions/authorship/look-at-file.ts';
import type { Store } from '../../../store/store.ts';
import { hashedName } from '../../../system/hash.ts';
import type { HookResult } from '../../run/context.ts';
import type { Exchange } from '../decode/exchange.ts';
import { type CallPlan, planCall } from './call-plan.ts';
import { listReaches } from './call-reach.ts';
import { checkpointOnArrival } from './checkpoint-on-arrival.ts';
import { needsCallRecords, protectsWork } from './needs.ts';
import { keepBaseline } from './track-changes.ts';

/** Records a call that is about to run, or to be asked about. Call it last, so that its window leaves out our hooks. */
export async function recordStart(exchange: Exchange, { decision }: Verdict): Promise<void> {
  const { provider, call, event, session, store } = exchange;
  const { tool } = call;
  if (!tool || !needsCallRecords(exchange)) return;
  const kind = classify(tool);
  if (event.event === 'permission') {
    const waits = decision !== 'allow' && !provider.events[call.native]?.firesUnasked;
    if (kind && waits) store.attempt((transaction) => markAsked(transaction, session, agentOf(exchange), kind));
  } else if (kind && decision !== 'deny') await openCall(exchange, tool, kind, decision === 'ask');
  else {
    // A call that changes nothing still shows that the session's calls reach us. Some agents report a denied call's end.
    store.attempt((transaction) => {
      if (!kind && hasSeenCall(transaction, session)) return;
      const now = Date.now();
      insertCall(transaction, { ...describeCall(transaction, exchange), kind: 'edit', startedAt: now, endedAt: now });
    });
  }
}

/** Records that a call has ended, and what it has left in the files that it named. Call it before any hook runs. */
export function recordEnd(store: Store, exchange: Exchange): void {
  const { call, event } = exchange;
  const { tool } = call;
  const kind = tool && classify(tool);
  if (!tool || !kind || !needsCallRecords(exchange)) return;
  const endedAt = Date.now();
  const wanted = { session: exchange.session, agent: agentOf(exchange), key: identify(exchange), kind };
  let rows = findOpenCall(store, wanted);
  if (rows.length === 0) {
    insertUnseenStart(store, exchange, kind);
    rows = findOpenCall(store, wanted);
  }
  if (tool.command?.includes('worktree') && insertNewWorktrees(store, exchange, rows))
    rows = findOpenCall(store, wanted);
  for (const row of rows) {
    if (row.kind === 'background' || (kind === 'command' && runsInBackground(tool))) {
      updateCall(store, { ...row, kind: 'background' });
      continue;
    }
    const histories = observeFiles(store, workspaceAt(row.root), row.files);
    // Keep only the files that the call did change. A missing one stays, since it may have been a directory.
    const files = row.files.filter((path) => {
      const last = histories.get(path)?.at(-1);
      return last && (last.foundAt > row.startedAt || (kind === 'command' && last.content === missing));
    });
    const hasFailed = kind === 'edit' && event.event === 'tool-error';
    updateCall(store, { ...row, files, endedAt, doubt: hasFailed ? 'unseen' : reviewDoubt(row, tool, histories) });
  }
}

/** Records what our own fixers have rewritten since `startedAt`, as the work of the session that set them off. */
export function recordFixes(exchange: Exchange, results: readonly HookResult[], startedAt: number): void {
  if (!needsCallRecords(exchange)) return;
  const files = [...new Set(results.flatMap(({ changed }) => changed ?? []))];
  exchange.store.attempt((store) => {
    insertCall(store, { ...describeCall(store, exchange), key: '', files, startedAt, endedAt: Date.now() });
    observeFiles(store, exchange.workspace, files);
  });
}

async function openCall(exchange: Exchange, tool: Tool, kind: CallKind, isAsked: boolean): Promise<void> {
  const plan = planCall(exchange.call);
  const reaches = listReaches(exchange, plan);
  for (const { view } of reaches) {
    if (view !== exchange) keepBaseline(view, {});
    await checkpointOnArrival(view);
  }
  const isBackground = kind === 'command' && (plan.isBackground || runsInBackground(tool));
  const doubt: Doubt | null = (await mayCarryOthersWork(exchange, plan)) ? 'carries' : isAsked ? 'asked' : null;
  exchange.store.attempt((store) => {
    for (const { view, files } of reaches) observeFiles(store, view.workspace, files);
    const startedAt = Date.now();
    for (const { view, files } of reaches)
      insertCall(store, {
        ...describeCall(store, view),
        kind: isBackground ? 'background' : kind,
        files,
        startedAt,
        doubt,
      });
  });
}

/** Whether a call may move or restore someone else's work. Git is asked about a move only under `protect-work`. */
async function mayCarryOthersWork(exchange: Exchange, { carries = false, moved }: CallPlan): Promise<boolean> {
  if (carries || moved.length === 0) return carries;
  return !protectsWork(exchange) || (await import('./moved-work.ts')).mayMoveOthersWork(exchange, moved);
}

/** Stands in for a start that did not reach us. The call began some time after the session's last one ended. */
function insertUnseenStart(store: Store, exchange: Exchange, kind: CallKind): void {
  const startedAt = readLastEnd(store, exchange.session);
  for (const { view, files } of listReaches(exchange, planCall(exchange.call)))
    insertCall(store, { ...describeCall(store, view), kind, files, startedAt, doubt: 'unseen' });
}

/** Adds the worktrees that a command has made and then worked in. Returns whether there are any. */
function insertNewWorktrees(store: Store, exchange: Exchange, rows: readonly StoredCall[]): boolean {
  const [first] = rows;
  const reaches = listReaches(exchange, planCall(exchange.call));
  const added = reaches.filter(({ view }) => !rows.some(({ root }) => root === view.workspace.root));
  for (const { view, files } of added) if (first) insertCall(store, { ...first, root: view.workspace.root, files });
  return added.length > 0;
}

/** Where an edit reports the text that it found, that settles whether someone wrote to the file while the edit waited. */
function reviewDoubt({ doubt, files }: StoredCall, tool: Tool, histories: Map<string, SeenVersion[]>): Doubt | null {
  const found = tool.class === 'edit' && doubt !== 'unseen' ? readReplacedText(tool) : undefined;
  const expected = histories.get(files[0] ?? '')?.at(-2);
  if (found === undefined || expected === undefined) return doubt;
  return holdsBlob(expected, found === null ? missing : hashBlob(Buffer.from(found))) ? null : 'asked';
}

/** Undefined for a tool that changes no file. An MCP tool may change any, as a command does. */
function classify(tool: Tool): CallKind | undefined {
  if (tool.class === 'edit') return 'edit';
  return tool.class === 'shell' || tool.class === 'mcp' ? 'command' : undefined;
}

function describeCall(store: Store, exchange: Exchange): Omit<ToolCall, 'startedAt'> {
  const { session, workspace } = exchange;
  const job = process.env.AGENTHOOKS_JOB_ID;
  return {
    session,
    root: workspace.root,
    agent: agentOf(exchange),
    actsFor: (job ? findJob(store, job)?.session : undefined) ?? null,
    key: identify(exchange),
    kind: 'command',
    files: [],
    endedAt: null,
    doubt: null,
  };
}

function identify({ call: { tool, paths } }: Exchange): string {
  return tool?.id || `#${hashedName(JSON.stringify([tool?.class, tool?.command, paths])).slice(0, 8)}`;
}

function agentOf({ call }: Exchange): string {
  return call.subagent?.id ?? '';
}
