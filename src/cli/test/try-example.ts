// Puts one example to its hook, with the engine's own selection and actions, and none of a call's bookkeeping.
import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { ConfiguredHook } from '../../config/config.ts';
import { chooseTrials, type Trial } from '../../config/example-trials.ts';
import type { Example, ExampleForm } from '../../config/examples.ts';
import { createHookEnvironment } from '../../git/repository/hook-environment.ts';
import type { Workspace } from '../../git/workspace.ts';
import { explainMiss } from '../../hooks/match/explain-hooks.ts';
import { isGuard, selectHooks } from '../../hooks/match/select-hooks.ts';
import { readSwitches } from '../../hooks/match/switches.ts';
import type { HookResult } from '../../hooks/run/context.ts';
import { joinTexts } from '../../hooks/run/results/verdicts.ts';
import { runHooks } from '../../hooks/run/run-hooks.ts';
import { providers } from '../../providers/table.ts';
import { pathExists } from '../../system/files.ts';
import { homeDirectory } from '../../system/paths.ts';
import { imagineEvent, listImaginedFiles } from '../shared/imagined-call.ts';

interface Answer {
  /** `error` means that the hook gave no answer. */
  outcome: 'deny' | 'ask' | 'allow' | 'error';
  /** The hook's reason, or why it did not fire. */
  detail?: string;
}

export interface ExampleResult extends Answer {
  passed: boolean;
  /** What it was taken as: in the trial that failed, or else in the last. */
  as?: ExampleForm;
  event?: string;
}

// As on an agent's event.
const defaultTimeoutMs = 60_000;

export async function tryExample(
  configured: ConfiguredHook,
  example: Example,
  workspace: Workspace,
  signal: AbortSignal,
): Promise<ExampleResult> {
  // An example is to give the same answer on any branch, for anyone and in CI, with no other hook and no cached pass.
  const { branch: _branch, by: _by, skipIn: _skipIn, predecessors: _order, cache: _cache, ...hook } = configured;
  let result: ExampleResult = { passed: false, outcome: 'error', detail: 'the local config leaves it no event to try' };
  for (const trial of chooseTrials(hook, example, providers)) {
    const answer = await runTrial(hook, trial, example.text, workspace, signal);
    const passed = answer.outcome !== 'error' && (answer.outcome === 'allow') === (example.expected === 'allows');
    result = { passed, ...answer, as: trial.form, event: trial.event };
    if (!passed) break;
  }
  return result;
}

async function runTrial(
  hook: ConfiguredHook,
  { event: name, form, tool }: Trial,
  text: string,
  workspace: Workspace,
  signal: AbortSignal,
): Promise<Answer> {
  const { root, gitDirectory } = workspace;
  const switchedOff = readSwitches(workspace)(hook);
  if (switchedOff) return { outcome: 'error', detail: switchedOff };
  const isText = form === 'command' || form === 'prompt';
  const paths = isText ? [] : [resolve(root, text.replace(/^~(?=\/)/, homeDirectory))];
  const event = imagineEvent(name, root, { tool, ...(isText && { [form]: text }) }, paths);
  const listFiles = form === 'path' ? () => ({ files: event.files, deleted: [] }) : listImaginedFiles(event);
  const selections = selectHooks([hook], event, listFiles);
  if (selections.length === 0) return { outcome: 'allow', detail: explainMiss(hook, { event, workspace }, listFiles) };
  // A program would fail for want of the file, which would pass for a denial.
  if (form === 'path' && !isGuard(hook) && !paths.every(pathExists))
    return { outcome: 'error', detail: 'there is no such file for the hook to read' };
  const env = gitDirectory ? createHookEnvironment({ root, gitDirectory }) : process.env;
  const [result] = await runHooks(selections, { event, workspace, env, signal, defaultTimeoutMs });
  return result ? readAnswer(result) : { outcome: 'error', detail: 'it did not run' };
}

function readAnswer({ status, verdict, cause, output, skipped }: HookResult): Answer {
  if (skipped) return { outcome: 'allow', detail: cause };
  const detail = joinTexts([verdict.reason ?? cause, stripVTControlCharacters(output).trim()], '\n');
  if (status === 'crashed' || status === 'cancelled') return { outcome: 'error', detail };
  if (status === 'failed') return { outcome: 'deny', detail };
  return verdict.decision === 'ask' ? { outcome: 'ask', detail } : { outcome: 'allow', detail };
}
