// What `agenthooks test` prints.
import type { ConfiguredHook } from '../../config/config.ts';
import type { Example, ExampleForm } from '../../config/examples.ts';
import type { Terminal } from '../../hooks/report/terminal.ts';
import { displayPath } from '../../system/paths.ts';
import { flattenText, pluralize, shorten } from '../../system/text.ts';
import type { ExampleResult } from './try-example.ts';

interface TriedExample {
  example: Example;
  result: ExampleResult;
}

export interface HookReport {
  hook: ConfiguredHook;
  tried: TriedExample[];
}

const formNames: Record<ExampleForm, string> = {
  command: 'the command',
  path: 'the file',
  read: 'a read of',
  edit: 'an edit of',
  prompt: 'the prompt',
};
const outcomeNames: Record<ExampleResult['outcome'], string> = {
  deny: 'denied it',
  ask: 'asked about it',
  allow: 'allowed it',
  error: 'gave no answer',
};

/** An example as `test --json` gives it. */
export function reportExample({ name }: ConfiguredHook, { example, result }: TriedExample) {
  const { text, file, line, expected } = example;
  return { hook: name, example: text, file, line, expected: expected === 'denies' ? 'deny' : 'allow', ...result };
}

export function renderReport(
  { paint }: Terminal,
  reports: readonly HookReport[],
  skipped: readonly string[],
): string[] {
  const width = Math.max(...[...reports.map(({ hook }) => hook.name), ...skipped].map((name) => name.length));
  const listFailed = (tried: TriedExample[]): TriedExample[] => tried.filter(({ result }) => !result.passed);
  const summarize = (tried: TriedExample[]): string => {
    const [failed, count] = [listFailed(tried).length, pluralize(tried.length, 'example')];
    return failed > 0 ? `${failed} of ${count} failed` : `${count} passed`;
  };
  const mark = (tried: TriedExample[]): string =>
    listFailed(tried).length > 0 ? paint('red', '✗') : paint('green', '✓');
  return [
    ...reports.map(({ hook, tried }) => `${mark(tried)} ${hook.name.padEnd(width)}  ${summarize(tried)}`),
    ...skipped.map((name) => paint('dim', `- ${name.padEnd(width)}  not tested, since it has "skip: true"`)),
    ...reports.flatMap(({ hook, tried }) => listFailed(tried).flatMap((each) => ['', ...describeFailure(hook, each)])),
  ];
}

function describeFailure(hook: ConfiguredHook, { example, result }: TriedExample): string[] {
  const { file, line, expected, text } = example;
  const subject = `${formNames[result.as ?? example.form ?? 'command']} \`${flattenText(text, 200)}\``;
  const wanted = `${hook.name} should ${expected === 'denies' ? 'deny' : 'allow'} ${subject}`;
  const dependsOnState = hook.guard === 'protect-work' && result.outcome === 'allow';
  const detail = dependsOnState ? 'It would lose nothing in the worktree as it is now.' : result.detail;
  return [
    `${displayPath(file)}:${line}: ${wanted}, but ${outcomeNames[result.outcome]}`,
    ...(detail ? shorten(detail, 2000).split('\n') : []).map((each) => `    ${each}`),
  ];
}
