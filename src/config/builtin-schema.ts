import { z } from 'zod';
import type { Builtin, BuiltinOption, BuiltinTable } from './builtin.ts';
import { compileFileGlobs } from './compile-globs.ts';
import { suggest } from './suggest.ts';
import { closedObject, glob, oneOrMany } from './values.ts';

/** The schema of `use`. It gives each name with the events that the hook has today, which `install` then wires. */
export function createUseSchema(builtins: BuiltinTable): z.ZodType<Record<string, string[]>> {
  const names = Object.keys(builtins);
  const describeUnknown = (typed: string): string => {
    const meant = suggest(typed, names);
    if (/[, ]/.test(typed)) return `expected one name. Write several as a list: [${typed.split(/[, ]+/).join(', ')}]`;
    return `"${typed}" is not a built-in hook. ${meant ? `Did you mean "${meant}"?` : '`agenthooks builtins` lists them.'}`;
  };
  const name = z.enum(names, {
    error: ({ input }) => (typeof input === 'string' ? describeUnknown(input) : undefined),
  });
  return z
    .union([name, z.array(name)])
    .nullable()
    .transform((used) =>
      Object.fromEntries([used ?? []].flat().map((each) => [each, builtins[each]?.settings.on ?? []])),
    );
}

/** The schema of one built-in hook's `with`. */
export function createOptionsSchema({ options }: Builtin): z.ZodType<Record<string, unknown>> {
  const shape = Object.entries(options).map(([key, option]) => [key, createOptionSchema(option)] as const);
  return closedObject(Object.fromEntries(shape));
}

function createOptionSchema(option: BuiltinOption): z.ZodType {
  const schemas = {
    boolean: z.boolean(),
    number: z.int().positive(),
    words: oneOrMany(z.string().regex(/^[\w-]+$/, 'expected one word. Write several as a list: [a, b]')),
    globs: oneOrMany(glob).transform(compileFileGlobs),
  };
  const schema = option.type === 'choice' ? z.enum(option.values) : schemas[option.type];
  return schema.optional().describe(option.description);
}
