import { z } from 'zod';
import { reservedVariables } from './agents.ts';
import type { HookSettings } from './config.ts';
import { explainIssue } from './describe-issue.ts';
import { oneOrMany, text, variableName } from './values.ts';

/**
 * The keys of a hook that dispatches an agent. `context`, `output` and `resume` also mean something on other hooks, so
 * they accept the values of both meanings.
 */
export const dispatchActionShape = {
  agent: text.describe('Dispatch this agent in the background, with "prompt".'),
  prompt: text.describe('What the agent is to do. Placeholders become plain text.'),
  context: z
    .union([text, z.array(text)])
    .describe('Text for the model. Beside "agent": files to put before the prompt.'),
  output: text.describe('With json, the command\'s stdout is a verdict. Beside "agent": a file for its final answer.'),
  resume: z
    .union([z.boolean(), text])
    .describe(
      'A background result may restart a session that has ended. Beside "agent", text is a conversation to continue.',
    ),
  severity: z
    .enum(['low', 'medium', 'high', 'critical'])
    .describe("The least severe of a review's findings that is sent to the session. The default is medium."),
  maxRuns: z
    .int('expected a whole number.')
    .min(1, 'expected at least 1.')
    .describe('How many reviews the hook may run in 24 hours. The default is 50.'),
  model: text.describe("The agent's model."),
  budget: z.boolean().describe("Use the agent's budgetModel, else low reasoning effort."),
  readOnly: z.boolean().describe('False lets the agent change files.'),
  resultFile: text.describe('A file that the agent is asked to write its result to.'),
  envForward: oneOrMany(variableName).describe('Variables to pass on to the agent, also into a container.'),
  group: text.describe('A name for related jobs.'),
  sandbox: z.boolean().describe('Run the agent in a fresh container.'),
  container: text.describe('Run the agent in a long-lived container of this image.'),
};

interface WrittenHook extends Omit<HookSettings, 'context' | 'output' | 'resume'> {
  context?: string | string[];
  output?: string;
  resume?: boolean | string;
}

const withoutAgent = z
  .object({ context: z.string(), output: z.enum(['text', 'json']), resume: z.boolean() })
  .partial()
  .loose();

/** Gives each meaning of the three shared keys a name of its own, so that nothing later has to tell them apart. */
export function separateSharedKeys(hook: WrittenHook, refinement: z.RefinementCtx): HookSettings {
  const complain = (path: PropertyKey[], message: string): void =>
    refinement.addIssue({ code: 'custom', path, message });
  if (hook.agent === undefined) {
    const issues = withoutAgent.safeParse(hook, { error: explainIssue }).error?.issues ?? [];
    for (const { path, message } of issues) complain(path, message);
    return hook as HookSettings;
  }
  const { context, output, resume, ...settings } = hook;
  if (output === 'json' || output === 'text') complain(['output'], 'beside "agent", this is a file for its answer.');
  for (const name of reservedVariables) {
    if (hook.env?.[name] !== undefined) complain(['env', name], 'agenthooks sets this for every agent itself.');
    if (hook.envForward?.includes(name)) complain(['envForward'], `agenthooks sets ${name} for every agent itself.`);
  }
  return {
    ...settings,
    ...(context !== undefined && { contextFiles: [context].flat() }),
    ...(output !== undefined && { outputFile: output }),
    ...(resume !== undefined && (typeof resume === 'string' ? { resumeId: resume } : { resume })),
  };
}
