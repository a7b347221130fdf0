import { type DispatchOptions, reservedVariables } from '../../config/agents.ts';
import { usageError } from '../../system/errors.ts';

export function checkOptions(options: DispatchOptions & { prompt: string }): void {
  if (options.prompt.trim() === '') throw usageError('the prompt is empty.');
  if (options.sandbox && options.container !== undefined)
    throw usageError('--sandbox and --container exclude each other: one is a fresh container, the other a shared one.');
  const { model, resumeId, container, group, outputFile, resultFile } = options;
  const values = { model, resume: resumeId, container, group, output: outputFile, 'result-file': resultFile };
  for (const [flag, value] of Object.entries(values)) {
    if (value?.trim() === '') throw usageError(`--${flag} expects a value, and got an empty one.`);
  }
  // These become arguments of another program, which would take them for flags.
  for (const flag of ['model', 'resume', 'container'] as const) {
    if (values[flag]?.startsWith('-')) throw usageError(`--${flag} expects a name, and got "${values[flag]}".`);
  }
  checkVariableNames('--env', Object.keys(options.env ?? {}));
  checkVariableNames('--env-forward', options.envForward ?? []);
}

function checkVariableNames(flag: string, names: readonly string[]): void {
  for (const name of names) {
    // The message leaves out what follows an `=`, which may be a secret.
    if (!/^[A-Za-z_]\w*$/.test(name))
      throw usageError(`${flag} expects a variable's name, and got "${name.replace(/=.*/s, '=…')}".`);
    if (reservedVariables.includes(name)) throw usageError(`${flag} cannot set ${name}, which agenthooks sets itself.`);
  }
}
