import { showControlsInName, showControlsInOutput } from '../../system/control-characters.ts';
import { formatDuration, pluralize } from '../../system/text.ts';
import type { Selection } from '../match/select-hooks.ts';
import type { HookResult } from '../run/context.ts';
import { joinTexts } from '../run/results/verdicts.ts';
import type { RunObserver } from '../run/run-hooks.ts';
import { showStatusLine } from './status-line.ts';
import type { Terminal } from './terminal.ts';

/** Prints a line for each hook as it ends, and then what went wrong. */
export async function reportRun(
  terminal: Terminal,
  event: string,
  selections: readonly Selection[],
  run: (observer: RunObserver) => Promise<HookResult[]>,
): Promise<HookResult[]> {
  const { paint } = terminal;
  const startedAt = Date.now();
  const width = Math.max(...selections.map(({ hook }) => hook.name.length));
  const running = new Map<Selection['hook'], [string, number]>();
  const isInteractive = selections.some(({ hook }) => hook.interactive || hook.run?.includes('/dev/tty'));
  const status = terminal.isLive && !isInteractive ? showStatusLine(terminal, () => [...running.values()]) : undefined;
  terminal.write(`${paint('dim', 'agenthooks')} ${event}\n`);
  const results = await run({
    onStart: ({ hook }) => running.set(hook, [showControlsInName(hook.name), Date.now()]),
    onFinish(result) {
      running.delete(result.hook);
      const files = selections.find(({ hook }) => hook === result.hook)?.files.length ?? 0;
      (status?.print ?? terminal.write)(
        showControlsInOutput(formatLine(terminal, result, width, files), terminal.hasColor),
      );
    },
  }).finally(() => status?.close());

  const details = results.map((result) => formatDetails(terminal, result, event.startsWith('post-'))).join('');
  const failed = results.filter((result) => !hasPassed(result)).map(({ hook }) => showControlsInName(hook.name));
  const took = formatDuration(Date.now() - startedAt);
  const closing = results.some((result) => result.status === 'cancelled')
    ? paint('yellow', `${event} was interrupted after ${took}`)
    : paint('red', `${event} failed after ${took}: ${failed.join(', ')}`);
  terminal.write(failed.length > 0 ? `${details}\n${closing}\n` : details);
  return results;
}

/** Whether a hook lets a git or typed event through. There is nobody to ask there, so `ask` does not. */
export function hasPassed({ status, verdict }: HookResult): boolean {
  return status === 'passed' && verdict.decision !== 'ask';
}

function formatLine({ paint }: Terminal, result: HookResult, width: number, files: number): string {
  if (result.skipped) return `${paint('dim', `  - ${result.hook.name.padEnd(width)}  ${result.cause}`)}\n`;
  const isCancelled = result.status === 'cancelled';
  const mark = hasPassed(result) ? paint('green', '✓') : isCancelled ? paint('yellow', '-') : paint('red', '✗');
  const changed = result.changed?.length ?? 0;
  const facts = [
    formatDuration(result.durationMs).padStart(5),
    files > 0 && pluralize(files, 'file'),
    changed > 0 && `${files > 0 ? changed : pluralize(changed, 'file')} changed`,
    result.cached ? 'cached' : result.cause,
  ];
  return `  ${mark} ${result.hook.name.padEnd(width)}  ${paint('dim', facts.filter(Boolean).join('  '))}\n`;
}

function formatDetails({ paint, hasColor }: Terminal, result: HookResult, showsAllOutput: boolean): string {
  const { hook, verdict, output } = result;
  const passed = hasPassed(result);
  const refusal = verdict.decision === 'ask' ? 'This hook asks for confirmation, and there is no way to ask here.' : '';
  const parts = passed
    ? [(hook.verbose ?? showsAllOutput) && !result.skipped ? output : '']
    : [verdict.reason, refusal, output];
  const text = joinTexts(
    [...parts, verdict.message].map((part) => part?.trimEnd()),
    '\n',
  );
  if (!text) return '';
  const shown = showControlsInOutput(text, hasColor) + (hasColor ? '\x1b[0m' : '');
  return `\n${paint(passed ? 'dim' : 'red', `── ${showControlsInName(hook.name)} ──`)}\n${shown}\n`;
}
