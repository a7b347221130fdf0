import type { Command } from 'cac';
import { listWaiting } from '../../relay/drain.ts';
import { renderEnvelope } from '../../relay/envelope.ts';
import { recheckMessages } from '../../relay/finding-messages.ts';
import { isInOutbox, type Message } from '../../relay/message.ts';
import { claimMessage, isClaimable, resolveClaim } from '../../relay/outbox.ts';
import { inspectMessages, isAddressedTo, listMessages, listOpenMessages, readMessage } from '../../relay/ownership.ts';
import { resolveSession } from '../../sessions/identity/current-session.ts';
import { repositoryProvider, sessionKey } from '../../sessions/session.ts';
import { transact } from '../../store/store.ts';
import { usageError } from '../../system/errors.ts';
import { type JsonOption, printResult, withJsonOption } from '../shared/command.ts';
import type { CommandGroup } from '../shared/command-group.ts';

interface OutboxOptions extends JsonOption {
  session?: string;
  all?: boolean;
  token?: string;
  reason?: string;
}

export const outboxCommands: CommandGroup = {
  description: 'Messages that wait for a session: list, claim, sent, failed',
  register(cli) {
    const addForSession = (name: string, description: string): Command =>
      withJsonOption(cli.command(name, description)).option(
        '--session <id>',
        "This session's outbox (default: the current one's)",
      );
    const addForClaim = (name: string, description: string): Command =>
      withJsonOption(cli.command(name, description))
        .option('--session <id>', "Not needed: the message's id is enough")
        .option('--token <token>', 'The token that claim printed');
    addForSession('list', 'List the messages that wait')
      .option('--all', 'Also those that were sent or failed')
      .example('  agenthooks outbox list --all')
      .action(list);
    addForSession('claim [message-id]', 'Take this message or the oldest, and print it with a token')
      .example('  agenthooks outbox claim --json')
      .action(claim);
    addForClaim('sent <message-id>', 'Record that a claimed message was delivered')
      .example('  agenthooks outbox sent msg-7 --token <token>')
      .action((id: string, options: OutboxOptions) => resolve(id, 'sent', options));
    addForClaim('failed <message-id>', 'Record that a claimed message could not be delivered')
      .option('--reason <text>', 'Why')
      .example('  agenthooks outbox failed msg-7 --token <token> --reason "no such thread"')
      .action((id: string, options: OutboxOptions) => resolve(id, 'failed', options));
  },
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
  recheckMessages(
    transact((store) => (id === undefined ? listOpenMessages(store, session, root) : [readMessage(store, id)])),
  );
  const claimed = transact((store) => {
    const message = id === undefined ? listWaiting(store, session, root)[0] : readMessage(store, id);
    return message && isClaimable(message) ? { message, token: claimMessage(store, message).token } : undefined;
  });
  if (claimed) {
    const { message, token } = claimed;
    printResult(options, { ...reportItem(message), token }, [describeItem(message), `Token: ${token}`]);
  } else printResult(options, null, ['Nothing to claim.']);
}

function resolve(id: string, status: 'sent' | 'failed', options: OutboxOptions): void {
  const { token, reason } = options;
  if (!token) throw usageError(`outbox ${status} expects a message id and --token.`);
  const message = transact((store) => resolveClaim(store, { id, token }, status, reason));
  printResult(options, reportItem(message), [`${message.id} ${status}`]);
}

/** Whose outbox to read. For a repository session it adds the worktree, whose ended sessions leave their results to it. */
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
