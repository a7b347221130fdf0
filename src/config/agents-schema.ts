import { z } from 'zod';
import { type AgentTable, describesArguments } from './agents.ts';
import type { ProviderCatalog } from './catalog.ts';
import { closedObject, text } from './values.ts';

export function createAgentsSchema(catalog: ProviderCatalog): z.ZodType<AgentTable> {
  const argument = z.union([z.string(), z.number()]).transform(String);
  const shape = {
    command: text.describe('The program, run without a shell. A relative path starts at the worktree root.'),
    fixedArgs: z
      .union([argument, z.array(argument)])
      .transform((value) => [value].flat())
      .describe('Arguments that come before all others.'),
    model: text.describe('The model, unless a dispatch names one.'),
    budgetModel: text.describe('The model for a dispatch with "budget".'),
    bypassPermissions: z.boolean().describe("Skip a built-in agent's permission checks, except when read-only."),
    promptMode: z
      .enum(['arg', 'flag', 'stdin'])
      .describe('How the prompt is passed. By default, as the last argument.'),
    promptFlag: text.describe('The flag that takes the prompt, with "promptMode: flag".'),
    dirFlag: text.describe('The flag that takes the directory.'),
    modelFlag: text.describe('The flag that takes the model.'),
    outputFlag: text.describe('The flag that takes the file for the final answer.'),
  };
  const agent = closedObject(z.object(shape).partial().shape, { args: 'fixedArgs', run: 'command' });
  const name = z.string().regex(/^[A-Za-z0-9][\w.-]*$/, 'an agent\'s name takes letters, digits, ".", "_" and "-".');
  return z.record(name, agent).superRefine((agents, context) => {
    for (const [name, settings] of Object.entries(agents)) {
      const complain = (message: string, ...key: string[]): void =>
        context.addIssue({ code: 'custom', path: [name, ...key], message });
      const isBuiltIn = catalog.some((provider) => provider.name === name && provider.loadDispatch);
      if (settings.command === undefined && (!isBuiltIn || describesArguments(settings)))
        complain('a custom agent needs "command", the program to run.');
      if (settings.promptMode === 'flag' && settings.promptFlag === undefined)
        complain('"flag" needs "promptFlag", such as "promptFlag: --message".', 'promptMode');
    }
  });
}
