import { usageError } from '../../system/errors.ts';
import { writeStdout } from '../../system/stdio.ts';
import type { RegisterCommand } from '../shared/command.ts';
import bash from './scripts/agenthooks.bash?raw';
import fish from './scripts/agenthooks.fish?raw';
import zsh from './scripts/agenthooks.zsh?raw';

/** Each asks the executable at every Tab, so a saved copy stays right after an upgrade. */
export const completionScripts = new Map(Object.entries({ bash, zsh, fish }));

export const registerCompletion: RegisterCommand = (cli) => {
  cli
    .command('completion <shell>', 'Print the completion script for bash, zsh or fish')
    .example('  eval "$(agenthooks completion bash)"   # in ~/.bashrc')
    .example('  eval "$(agenthooks completion zsh)"    # in ~/.zshrc')
    .example('  agenthooks completion fish >~/.config/fish/completions/agenthooks.fish')
    .action((shell: string) => {
      const script = completionScripts.get(shell);
      if (!script) throw usageError(`completion expects bash, zsh or fish, and got "${shell}".`);
      writeStdout(script);
    });
};
