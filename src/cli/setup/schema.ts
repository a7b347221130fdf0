import { builtins } from '../../builtins/table.ts';
import { createJsonSchema } from '../../config/schema.ts';
import { providers } from '../../providers/table.ts';
import { writeStdout } from '../../system/stdio.ts';
import { type RegisterCommand, withJsonOption } from '../shared/command.ts';

export const registerSchema: RegisterCommand = (cli) => {
  withJsonOption(cli.command('schema', "Print the config's JSON Schema, for editors")).action(() => {
    writeStdout(`${JSON.stringify(createJsonSchema(providers, builtins), null, 2)}\n`);
  });
};
