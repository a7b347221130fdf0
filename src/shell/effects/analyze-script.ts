import type { Tool } from '../../protocol/event.ts';
import { debugError } from '../../system/debug.ts';
import { limit } from '../../system/limits.ts';
import { describeFailure } from '../syntax/parse-script.ts';
import type { Scope, Walk } from '../walk/scope.ts';
import { visitNode, visitText } from '../walk/visit-node.ts';
import type { ScriptAnalysis } from './step.ts';

/** The part of a provider's call, or of an event, that says what a tool does and where. */
export interface ToolCall {
  tool?: Tool;
  cwd: string;
  /** Where a shell command starts, if not in `cwd`. */
  commandDirectory?: string;
}

// Each call has a tool object of its own, so the warm worker never answers from an earlier call's view of the disk.
const analyses = new WeakMap<Tool, ScriptAnalysis>();

/** Analyses a call's shell command, once however many guards ask. Any other tool has no steps. */
export function analyzeCall({ tool, cwd, commandDirectory }: ToolCall): ScriptAnalysis {
  if (tool?.command === undefined) return { steps: [] };
  const analysis = analyses.get(tool) ?? analyzeScript(tool.command, commandDirectory ?? cwd);
  analyses.set(tool, analysis);
  return analysis;
}

/** Works out the programs that a script would run from `cwd`, and what each would do to files. */
export function analyzeScript(script: string, cwd: string): ScriptAnalysis {
  const walk: Walk = {
    steps: [],
    changed: new Set(),
    budget: limit('shellWords', 500_000),
    maxDepth: limit('shellNesting', 16),
    visit: visitNode,
    visitText,
  };
  const scope: Scope = {
    walk,
    words: { placeholders: [], spellings: new Map(), matched: new Set() },
    cwd,
    variables: new Map(),
    exported: new Set(),
    locals: [],
    functions: new Map(),
    directories: [],
    options: new Set(),
    depth: 0,
  };
  try {
    visitText(script, scope, '');
    return { steps: walk.steps };
  } catch (error) {
    debugError('analysing a shell command', error);
    return { steps: walk.steps, problem: describeFailure(error) };
  }
}
