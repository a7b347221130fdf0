// A message with findings is written again from the ledger just before it is delivered, since its findings may have
// been fixed, dismissed or rebased while it waited.
import { readHeadTip, tipOfBranch } from '../findings/changes/history.ts';
import { type Finding, markSent, selectFindings } from '../findings/ledger/finding.ts';
import { writeMessage } from '../findings/text/message.ts';
import { viewBranch } from '../findings/view-branch.ts';
import { openSecretsAround } from '../git/repository/project-secrets.ts';
import { workspaceAt } from '../git/workspace.ts';
import { repositoryProvider, type SessionName, sessionKey } from '../sessions/session.ts';
import { query, type Store, transact } from '../store/store.ts';
import { debug } from '../system/debug.ts';
import { fitsReply } from './envelope.ts';
import type { Draft, FindingsNote, Message } from './message.ts';
import { saveMessage, selectById, selectMessages } from './message-store.ts';
import { isClaimable } from './outbox.ts';
import { endAttempt, readMessage } from './ownership.ts';
import { prepareSending } from './route.ts';
import { beginAttempt, startRelayWorker } from './send.ts';

export interface FindingsReport extends Omit<FindingsNote, 'numbers' | 'isAway'> {
  target: SessionName;
  root: string;
  resume: boolean;
}

/** The findings' texts are masked already, and now count as sent. */
export function draftFindings(store: Store, findings: readonly Finding[], report: FindingsReport): Draft {
  const { target, root, resume, ...note } = report;
  markSent(store, findings);
  const result = {
    job: `agent-${note.job}`,
    resume,
    findings: { ...note, numbers: findings.map(({ number }) => number) },
  };
  const text = writeMessage(findings, (each) => fitsReply(each, target.provider));
  return { target, root, from: 'agenthooks', images: [], fallback: true, result, text };
}

/**
 * Leaves only the open findings in each of these messages, on their present commits, and withdraws one that has none.
 * It runs git, so call it outside any transaction.
 */
export function recheckMessages(messages: readonly Message[]): void {
  for (const message of messages) if (message.result?.findings) recheck(message, message.result.findings);
}

/** The messages with findings that wait in an outbox, of every session. */
export function listWaitingFindings(store: Store): Message[] {
  const found = selectMessages(store, `open = 1 AND details -> '$.result.findings' IS NOT NULL`);
  return found.map(({ id }) => readMessage(store, id)).filter(isClaimable);
}

/** After a review, checks the messages that were waiting for it, and wakes the sessions of those that are left. */
export async function releaseFindings(lane: string, job: number): Promise<void> {
  const waiting = transact(listWaitingFindings).filter(
    ({ result }) => result?.findings?.lane === lane && result.findings.job < job,
  );
  recheckMessages(waiting);
  for (const { id, target } of waiting.filter((each) => each.target.provider !== repositoryProvider)) {
    const sending = await prepareSending(target);
    const attempted = transact((store) => {
      const message = readMessage(store, id);
      return isClaimable(message) && message.attempt.status === 'skipped' && beginAttempt(store, message, sending);
    });
    if (attempted) startRelayWorker(attempted, sending);
  }
}

function recheck({ id, root, target }: Message, { ledger, branch, numbers }: FindingsNote): void {
  const head = readHeadTip(workspaceAt(root));
  const tips = head.branch === branch ? [head] : [head, tipOfBranch(branch)];
  const [here = [], there = []] = tips.map((tip) =>
    viewBranch(ledger, tip)
      .open.filter(({ number }) => numbers.includes(number))
      .map((finding) => ({ ...finding, branch: tip.branch })),
  );
  const open = [...new Map([...there, ...here].map((finding) => [finding.number, finding])).values()];
  const text = openSecretsAround(root).mask(writeMessage(open, (each) => fitsReply(each, target.provider)));
  const left = open.map(({ number }) => number);
  const gone = JSON.stringify(numbers.filter((number) => !left.includes(number)));
  const clause = `number IN (SELECT value FROM json_each(?))`;
  const adrift = query((store) => selectFindings(store, ledger, clause, gone)).filter(({ state }) => state === 'open');
  transact((store) => {
    const message = selectById(store, id);
    const note = message.result?.findings;
    const isOurs = message.attempt.status === 'queued' && message.attempt.worker?.pid === process.pid;
    if (!note || note.numbers.length !== numbers.length || !(isOurs || isClaimable(message))) return;
    // Their change is on no branch for now, as between a reset and the next commit. A later review may send them.
    markSent(store, adrift, false);
    Object.assign(note, { numbers: left, isAway: here.length === 0 });
    if (open.length > 0) return saveMessage(store, { ...message, text });
    debug(`${id} for ${sessionKey(message.target)} is withdrawn: none of its findings is open`);
    const withdrawn = { ...message, outbox: undefined, fallback: false };
    if (!isOurs) withdrawn.attempt = { status: 'skipped' };
    endAttempt(store, withdrawn, { status: 'skipped', reason: 'findings-closed' });
  });
}
