// Lays a row of the log out, for the list and for `log show`.
import { basename } from 'node:path';
import type { FiredHook, Firing, RecordedFiring } from '../../store/firings.ts';
import { flattenText, formatDuration, formatTime } from '../../system/text.ts';
import {
  describeDecision,
  describeHooks,
  describeOutcome,
  describeSubject,
  describeTime,
  listReasons,
} from './describe-firing.ts';

const lineWidth = 160;

/** A line that says where and what, and below it the command or files, the reasons and our notes. */
export function renderEntry(firing: RecordedFiring, showsWholePath: boolean): string[] {
  const { id, at, provider, event, tool, root, notes } = firing;
  const place = [showsWholePath ? root : basename(root), ...nameCaller(firing)].join(', ');
  const call = [provider, event, tool].filter(Boolean).join(' ');
  const subject = describeSubject(firing);
  const texts = [...(subject ? [firing.command ? `$ ${subject}` : subject] : []), ...listReasons(firing)];
  return [
    `#${id}  ${formatTime(at)}  ${flattenText(`${call}: ${describeHooks(firing)}`, 1000)}  [${flattenText(place, 1000)}]`,
    ...texts.map((text) => `    ${flattenText(text, lineWidth)}`),
    ...notes.map((note) => `    ${flattenText(note, 1000)}`),
  ];
}

export function renderDetails(firing: RecordedFiring): string[] {
  const { id, at, provider, event, native, root, session, subagent, tool, command, paths, reason, notes } = firing;
  const facts = {
    Entry: `#${id}, ${formatTime(at)}, took ${formatDuration(firing.durationMs)}`,
    Event: `${provider} ${event}${native === event ? '' : ` (${native})`}`,
    Worktree: root,
    Session: session,
    Subagent: subagent && `${subagent.type} ${subagent.id}`.trim(),
    Tool: tool,
    Command: command,
    Files: paths?.join('\n'),
    Outcome: describeDecision(firing),
    Reason: reason,
    Notes: notes.join('\n'),
  };
  return [
    ...Object.entries(facts).flatMap(([label, text]) => (text ? label.padEnd(10) + indent(text, 10) : [])),
    ...firing.hooks.flatMap(renderHook),
  ];
}

function renderHook(hook: FiredHook): string[] {
  const cause = (hook.cause?.length ?? 0) > 60 ? hook.cause : undefined;
  const texts = [cause, hook.reason, hook.output].flatMap((text) => (text ? `    ${indent(text, 4)}` : []));
  return ['', `${hook.name} ${describeOutcome(hook)} (${describeTime(hook)})`, ...texts];
}

/** The session's id is whole, since `--session` takes it. */
function nameCaller({ session, subagent }: Firing): string[] {
  return [
    ...(session ? [`session ${session}`] : []),
    ...(subagent ? [`subagent ${subagent.type} ${subagent.id}`] : []),
  ];
}

function indent(text: string, width: number): string {
  return text.replaceAll('\n', `\n${' '.repeat(width)}`);
}
