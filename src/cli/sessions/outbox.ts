import { listWaiting } from '../../relay/drain.ts';
import { renderEnvelope } from '../../relay/envelope.ts';
import { isInOutbox, type Message } from '../../relay/message.ts';
import { claimMessage, isClaimable, resolveClaim } from '../../relay/outbox.ts';
import { inspectMessages, isAddressedTo, listMessages, listOpenMessages, readMessage } from '../../relay/ownership.ts';
import { resolveSession } from '../../sessions/identity/current-session.ts';
import { repositoryProvider, sessionKey } from '../../sessions/session.ts';
import { transact } from '../../store/store.ts';
import { usageError } from '../../system/errors.ts';
import { type JsonOption, printResult, type RegisterCommand, withJsonOption } from '../shared/command.ts';

interface OutboxOptions extends JsonOption {
  session?: string;
  all?: boolean;
  token?: string;
  reason?: string;
}

export const registerOutbox: RegisterCommand = (cli) => {
  withJsonOption(
    cli.command('outbox <verb> [id]', 'Messages that wait for a session: list, claim [id], sent <id>, failed <id>'),
  )
    .option('--session <id>', 'list, claim: whose outbox; the current session by default')
    .option('--all', 'list: also those that were sent or failed')
    .option('--token <token>', 'sent, failed: the token that claim printed')
    .option('--reason <text>', 'failed: why')
    .action((verb: string, id: string | undefined, options: OutboxOptions) => {
      if (verb === 'list') return list(options);
      if (verb === 'claim') return claim(id, options);
      if (verb === 'sent' || verb === 'failed') return resolve(id, verb, options);
      throw usageError(`outbox expects list, claim, sent or failed, and got "${verb}".`);
    });
};

function list(options: OutboxOptions): void {
  const { session, root } = findOutbox(options);
  const items = inspectMessages((store) => {
    const open = listOpenMessages(store, session, root);
    return options.all ? listMessages(store, session).filter(({ outbox }) => outbox) : open.filter(isInOutbox);
  }).filter((message) => isAddressedTo(message, session));
  printResult(options, items.map(reportItem), items.length > 0 ? items.map(describeItem) : ['The outbox is empty.']);
}

function claim(id: string | undefined, options: OutboxOptions): void {
  const { session, root } = findOutbox(options);
  const claimed = transact((store) => {
    const message = id === undefined ? listWaiting(store, session, root)[0] : readMessage(store, id);
    return message && isClaimable(message) ? { message, token: claimMessage(store, message).token } : undefined;
  });
  if (claimed) {
    const { message, token } = claimed;
    printResult(options, { ...reportItem(message), token }, [describeItem(message), `Token: ${token}`]);
  } else printResult(options, null, ['Nothing to claim.']);
}

function resolve(id: string | undefined, status: 'sent' | 'failed', options: OutboxOptions): void {
  const { token, reason } = options;
  if (id === undefined || !token) throw usageError(`outbox ${status} expects a message id and --token.`);
  const message = transact((store) => resolveClaim(store, { id, token }, status, reason));
  printResult(options, reportItem(message), [`${message.id} ${status}`]);
}

/** A repository session also inherits the results of the ended sessions in its worktree. */
function findOutbox(options: OutboxOptions): { session: string; root?: string } {
  const name = resolveSession(options.session);
  return { session: sessionKey(name), root: name.provider === repositoryProvider ? name.id : undefined };
}

function reportItem(message: Message): object {
  const { id, target, images, createdAt, outbox } = message;
  const { status, at, reason } = outbox ?? {};
  const envelope = renderEnvelope(message, target.provider);
  return { id, status, provider: target.provider, threadId: target.id, envelope, images, createdAt, at, reason };
}

function describeItem(message: Message): string {
  const { id, target, outbox } = message;
  return `${id} ${outbox?.status}, for ${target.provider} ${target.id}\n${renderEnvelope(message, target.provider)}`;
}
