import type { AgentSettings } from '../../config/agents.ts';
import type { AgentRun, ProviderDispatch } from '../../providers/contracts/dispatch.ts';
import { flagWith } from '../../providers/shared/launch-flags.ts';
import { KiB } from '../../system/limits.ts';

// What Linux allows one argument, its closing NUL included.
const argumentBytes = 128 * KiB;

export function describeCustomAgent(name: string, settings: AgentSettings): Omit<ProviderDispatch, 'program'> {
  const { promptMode, promptFlag, dirFlag, modelFlag, outputFlag } = settings;
  return {
    apiKeyVariables: [],
    takesPromptAsArgument: promptMode !== 'stdin',
    writesAnswerFile: outputFlag !== undefined,
    writesWhenReadOnly: true,
    buildCommand(run) {
      if (promptMode !== 'stdin') checkFitsArgument(name, run.prompt);
      return {
        args: [
          ...flagWith(dirFlag, run.directory),
          ...flagWith(modelFlag, run.model),
          ...flagWith(outputFlag, run.answerFile),
          ...(promptMode === 'stdin' ? [] : promptMode === 'flag' ? flagWith(promptFlag, run.prompt) : [run.prompt]),
        ],
        input: promptMode === 'stdin' ? run.prompt : undefined,
        warnings: listWarnings(name, settings, run),
      };
    },
  };
}

function checkFitsArgument(name: string, prompt: string): void {
  if (Buffer.byteLength(prompt) < argumentBytes && !prompt.includes('\0')) return;
  throw new Error(
    `the prompt cannot be an argument, which must be under 128 KiB and hold no NUL. Give ${name} "promptMode: stdin".`,
  );
}

function listWarnings(name: string, { modelFlag }: AgentSettings, run: AgentRun): string[] {
  return [
    run.readOnly &&
      !run.contained &&
      `read-only is not enforced: ${name} is only asked not to write. A sandbox or a container enforces it.`,
    run.model !== undefined && modelFlag === undefined && `${name} has no "modelFlag", so the model is ignored.`,
    run.lowEffort && `${name} has no "budgetModel", so it runs as usual.`,
    run.resume !== undefined && `${name} is a custom agent and cannot resume, so the run starts fresh.`,
  ].filter((warning) => typeof warning === 'string');
}
