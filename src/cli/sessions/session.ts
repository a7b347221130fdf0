import { closeSession } from '../../sessions/children/close-session.ts';
import type { SessionEvent } from '../../sessions/children/history.ts';
import type { Task } from '../../sessions/children/roster.ts';
import { listStatuses, readStatus, type SessionStatus } from '../../sessions/children/status.ts';
import { resolveSession } from '../../sessions/identity/current-session.ts';
import { repositoryProvider, type SessionName } from '../../sessions/session.ts';
import { usageError } from '../../system/errors.ts';
import { displayPath } from '../../system/paths.ts';
import { formatTime, pluralize } from '../../system/text.ts';
import { type JsonOption, printResult, withJsonOption } from '../shared/command.ts';
import type { CommandGroup } from '../shared/command-group.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';

interface SessionOptions extends JsonOption {
  all?: boolean;
  session?: string | string[];
}

const shownEvents = 20;

export const sessionCommands: CommandGroup = {
  description: 'Agent sessions and their child work: list, status, close',
  register(cli) {
    const sessionOption = [
      '--session <id>',
      'The session, by the id that its agent gave it (default: the current one)',
    ] as const;
    withJsonOption(cli.command('list', 'List the sessions of this worktree'))
      .option('--session <id>', 'Only this session')
      .option('--all', 'From every repository')
      .example('  agenthooks session list --all')
      .action(list);
    withJsonOption(cli.command('status', "Show a session's live child work and its history"))
      .option(...sessionOption)
      .example('  agenthooks session status --session <id>')
      .action(showStatus);
    withJsonOption(cli.command('close', 'Close the server that agenthooks started to deliver a message'))
      .option(...sessionOption)
      .example('  agenthooks session close --session <id>')
      .action(close);
  },
};

function showStatus(options: SessionOptions): void {
  const status = readStatus(findConversation(options));
  printResult(options, status, [summarizeSession(status), ...describeDetails(status)]);
}

async function close(options: SessionOptions): Promise<void> {
  const name = findConversation(options);
  await closeSession(name);
  const status = readStatus(name);
  printResult(options, status, [summarizeSession(status)]);
}

function list(options: SessionOptions): void {
  const id = options.session === undefined ? undefined : findConversation(options).id;
  const everywhere = options.all || id !== undefined;
  const found = listStatuses(everywhere ? undefined : findCurrentWorkspace().root);
  const sessions = found.filter((session) => id === undefined || session.id === id);
  const lines = sessions.map(
    (each) =>
      `${formatTime(each.updatedAt)}  ${summarizeSession(each)}${everywhere ? `  ${displayPath(each.root)}` : ''}`,
  );
  const none = everywhere ? 'No sessions.' : 'No sessions in this worktree. --all lists those of every repository.';
  printResult(options, sessions, lines.length > 0 ? lines : [none]);
}

function findConversation({ session }: SessionOptions): SessionName {
  if (Array.isArray(session)) throw usageError(`--session expects one id, and got ${session.length}.`);
  const name = resolveSession(session);
  if (name.provider !== repositoryProvider) return name;
  throw new Error('this is no agent session. Name one with --session; `agenthooks session list` shows their ids.');
}

export function summarizeSession({ provider, id, status, tasks, turnOpen }: SessionStatus): string {
  const count = tasks.length > 0 ? ` ${pluralize(tasks.length, 'task')}` : '';
  return `${provider} ${id}: ${status}${count}${turnOpen ? ' (turn open)' : ''}`;
}

function describeDetails({ tasks, overflow, events }: ReturnType<typeof readStatus>): string[] {
  const heading = events.length > shownEvents ? `History (the last ${shownEvents} of ${events.length}):` : 'History:';
  return [
    ...tasks.map((task) => `  ${describeTask(task)}`),
    ...(overflow ? ['  More subagents started than can be tracked, so some are not shown.'] : []),
    ...(events.length > 0 ? ['', heading] : []),
    ...events.slice(-shownEvents).map((event) => `  ${formatTime(event.at)}  ${describeEvent(event)}`),
  ];
}

function describeEvent(event: SessionEvent): string {
  if (event.type === 'session-ended') return `session-ended (${event.cause}${event.reason ? `, ${event.reason}` : ''})`;
  return `${event.type}${event.type === 'ended' ? ` (${event.outcome})` : ''} ${describeTask(event.task)}`;
}

function describeTask({ id, description, purpose }: Task): string {
  return [id, description, purpose].filter(Boolean).join('  ');
}
