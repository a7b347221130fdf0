import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { renderEnvelope } from '../../relay/envelope.ts';
import { type Draft, isAccepted, isDelivered, isPending, type Message } from '../../relay/message.ts';
import { inspectMessages, listMessages, readMessage } from '../../relay/ownership.ts';
import { describeMessage, reportMessage } from '../../relay/report.ts';
import { chooseRoute, prepareSending } from '../../relay/route.ts';
import { retryMessage, sendMessage } from '../../relay/send.ts';
import { waitForStart } from '../../relay/wait.ts';
import { findEnclosingSession, resolveSession } from '../../sessions/identity/current-session.ts';
import { readSession, sessionKey } from '../../sessions/session.ts';
import { query } from '../../store/store.ts';
import { usageError } from '../../system/errors.ts';
import { limit } from '../../system/limits.ts';
import { type JsonOption, printResult, withJsonOption } from '../shared/command.ts';
import type { CommandGroup } from '../shared/command-group.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';
import { parseCount } from '../shared/text-arguments.ts';

interface RelayOptions extends JsonOption {
  session?: string;
  image?: string | string[];
  key?: string;
  direct: boolean;
  fallback: boolean;
  waitMs?: string;
  dryRun?: boolean;
  '--': string[];
}

const waitOption = ['--wait-ms <milliseconds>', 'Wait this long for the turn to start'] as const;

export const relayCommands: CommandGroup = {
  description: 'Message an agent session: send, status, retry',
  register(cli) {
    withJsonOption(cli.command('send [text]', 'Send a message to a session, and wake it if it is idle'))
      .usage('send <text> [options]')
      .option('--session <id>', 'The session to send to (default: the current one)')
      .option('--image <path>', 'Attach an image; repeatable')
      .option('--key <key>', 'Store nothing new if this key has been used')
      .option('--no-direct', 'Do not wake the session, only use the outbox')
      .option('--no-fallback', 'Do not use the outbox if waking fails')
      .option(...waitOption)
      .option('--dry-run', 'Print the input and its route, and store nothing')
      .example('  agenthooks relay send "The deploy finished." --session <id>')
      .action((text: string | undefined, options: RelayOptions) => send(text ?? options['--'].join(' '), options));
    withJsonOption(cli.command('status [message-id]', "Show what became of a message, or of all of a session's"))
      .option('--session <id>', 'The session whose messages to list (default: the current one)')
      .example('  agenthooks relay status msg-7')
      .action(showStatus);
    withJsonOption(cli.command('retry <message-id>', 'Try again to deliver a message'))
      .option('--session <id>', "Not needed: the message's id is enough")
      .option(...waitOption)
      .example('  agenthooks relay retry msg-7')
      .action((id: string, options: RelayOptions) => deliverAndReport(() => retryMessage(id), options));
  },
};

async function send(text: string, options: RelayOptions): Promise<number> {
  const draft = createDraft(text, options);
  if (!options.dryRun && process.env.AGENTHOOKS_RELAY_DRY_RUN !== '1') {
    return deliverAndReport(() => sendMessage(draft, { direct: options.direct }), options);
  }
  const sending = await prepareSending(draft.target, options.direct);
  const route = query((store) => chooseRoute(store, draft, sending));
  const attaches = 'transport' in route && sending.transport?.takesImages;
  const { provider, id } = draft.target;
  const envelope = renderEnvelope({ ...draft, id: 'msg-0' }, provider, attaches);
  const attached = attaches ? draft.images : [];
  const input = [{ type: 'text', text: envelope }, ...attached.map((path) => ({ type: 'localImage', path }))];
  const way = 'transport' in route ? `by ${route.transport}` : `with direct delivery skipped (${route.reason})`;
  printResult(options, { dryRun: true, provider, session: id, ...route, input }, [
    `Would send to ${provider} ${id} ${way}:`,
    envelope,
    ...attached,
  ]);
  return 0;
}

function createDraft(text: string, { session, image = [], key, fallback }: RelayOptions): Draft {
  const mostCharacters = limit('messageCharacters', 24_000);
  if (text.trim() === '') throw usageError('relay send expects the text of a message, and got none.');
  const { length } = [...text];
  if (length > mostCharacters) {
    throw usageError(`a message holds at most ${mostCharacters} characters, and this one has ${length}.`);
  }
  const images = [image].flat().map((path) => {
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) return resolve(path);
    throw usageError(`--image expects the path of a file, and there is none at "${path}".`);
  });
  const target = resolveSession(session);
  const root = query((store) => readSession(store, sessionKey(target)))?.root ?? findCurrentWorkspace().root;
  return {
    target,
    root,
    from: findEnclosingSession()?.id ?? 'agenthooks',
    text,
    images,
    key: key || undefined,
    fallback,
  };
}

/** Returns the exit code, which is 1 when the message has not arrived and is no longer on its way. */
async function deliverAndReport(deliver: () => Promise<Message>, options: RelayOptions): Promise<number> {
  const waitMs = options.waitMs
    ? parseCount('--wait-ms', options.waitMs)
    : parseCount('AGENTHOOKS_RELAY_START_WAIT_MS', process.env.AGENTHOOKS_RELAY_START_WAIT_MS || 0);
  const sent = await deliver();
  const { message, waitTimedOut } = waitMs > 0 ? await waitForStart(sent.id, waitMs) : { message: sent };
  printResult(options, { ...reportMessage(message), waitTimedOut }, [
    describeMessage(message),
    ...(waitTimedOut ? [`No turn started within ${waitMs} ms.`] : []),
  ]);
  return isDelivered(message) || isAccepted(message) || isPending(message) ? 0 : 1;
}

function showStatus(id: string | undefined, options: RelayOptions): void {
  if (id === undefined) {
    const session = sessionKey(resolveSession(options.session));
    const messages = inspectMessages((store) => listMessages(store, session));
    printResult(
      options,
      messages.map(reportMessage),
      messages.length > 0 ? messages.map(describeMessage) : ['No messages.'],
    );
  } else {
    const message = inspectMessages((store) => readMessage(store, id));
    printResult(options, reportMessage(message), [describeMessage(message)]);
  }
}
