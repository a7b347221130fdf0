// A row of the log in words.
import { isAbsolute } from 'node:path';
import { builtins } from '../../builtins/table.ts';
import { findBuiltin } from '../../config/builtin.ts';
import type { FiredHook, Firing } from '../../store/firings.ts';
import { nameFromRoot } from '../../system/path-names.ts';
import { flattenText, formatDuration } from '../../system/text.ts';

/** What happened, to what and why, on one line: `no-force-push denied: git push -f (Push a new commit instead.)`. */
export function summarizeFiring(firing: Firing): string {
  const troubled = firing.hooks.filter(isTroubled);
  const who = troubled.map((hook) => `${hook.name} ${describeOutcome(hook)}`).join(', ') || describeDecision(firing);
  const why = listReasons(firing)[0] ?? firing.notes[0];
  const subject = flattenText(describeSubject(firing) ?? firing.tool ?? firing.event, 80);
  return flattenText(`${who ? `${who}: ` : ''}${subject}${why ? ` (${why})` : ''}`, 200);
}

/** Each hook with its outcome and time, and then what became of the call, unless a hook's outcome says that already. */
export function describeHooks(firing: Firing): string {
  const ran = firing.hooks.map((hook) => `${hook.name} ${describeOutcome(hook)} (${describeTime(hook)})`);
  const decision = describeDecision(firing);
  const isSaid = !decision || firing.hooks.some((hook) => describeOutcome(hook) === decision);
  return `${ran.join(', ') || (firing.hasFailed ? 'no hook ran' : 'no hook matched')}${isSaid ? '' : ` → ${decision}`}`;
}

/** Leaves out the built-in guards that let the call through, if any other hook ran. */
export function withoutIdleGuards<Entry extends Firing>(firing: Entry): Entry {
  const others = firing.hooks.filter(
    ({ name, status, decision }) => !findBuiltin(builtins, name)?.settings.guard || status !== 'passed' || decision,
  );
  return others.length > 0 ? { ...firing, hooks: others } : firing;
}

export function describeOutcome({ status, decision, cause }: FiredHook): string {
  return decision && !cause ? decisionWords[decision] : status;
}

export function describeTime({ durationMs, savedMs, cause }: FiredHook): string {
  const time = savedMs === undefined ? formatDuration(durationMs) : `saved ${formatDuration(savedMs)}`;
  return cause ? `${flattenText(cause, 60)}, ${time}` : time;
}

/** What became of the call. */
export function describeDecision({ decision, isDenied, event }: Firing): string | undefined {
  if (decision !== 'deny' || isDenied) return decision && decisionWords[decision];
  return event.endsWith('stop') ? 'turn continued' : undefined;
}

/** The command, or else the files. */
export function describeSubject({ command, paths, root }: Firing): string | undefined {
  return command ?? paths?.map((path) => (isAbsolute(path) ? nameFromRoot(root, path) : path)).join(', ');
}

/** One for each hook that objected: its reason, or else the last line that it printed. Those that only asked come last. */
export function listReasons({ hooks, reason }: Firing): string[] {
  const ordered = hooks.toSorted((a, b) => Number(a.decision === 'ask') - Number(b.decision === 'ask'));
  return [...ordered.map((hook) => hook.reason ?? hook.output?.split('\n').at(-1)), reason].flatMap(
    (text) => text || [],
  );
}

const decisionWords = { allow: 'allowed', ask: 'asked', deny: 'denied' };

function isTroubled({ status, decision }: FiredHook): boolean {
  return /^(failed|crashed)/.test(status) || decision === 'ask';
}
