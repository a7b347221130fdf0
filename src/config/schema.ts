import { z } from 'zod';
import { createAgentsSchema } from './agents-schema.ts';
import type { BuiltinTable } from './builtin.ts';
import { createOptionsSchema, createUseSchema } from './builtin-schema.ts';
import { describeUnknownEvent, listEventNames, type ProviderCatalog } from './catalog.ts';
import { compileBranchGlobs, compileDirectoryGlobs, compileFileGlobs } from './compile-globs.ts';
import { type HookSettings, type Layer, type SkipCondition, skipConditions } from './config.ts';
import { dispatchActionShape, separateSharedKeys } from './dispatch-action-schema.ts';
import { examplesSchema } from './examples.ts';
import { fileKinds, languages } from './file-types.ts';
import {
  closedObject,
  duration,
  environment,
  glob,
  oneOrMany,
  regularExpression,
  text,
  toolSelector,
} from './values.ts';

/** Top-level keys that mean nothing to us: an editor's schema, and `x-…` as a home for YAML anchors. */
export const ignoredKeyPattern = /^(x-|\$schema$)/;

/** The one schema of all three config files. Rules that span several keys, or two files, are in check-hook.ts. */
export function createConfigSchema(
  catalog: ProviderCatalog,
  builtins: BuiltinTable,
): z.ZodType<Layer & { extends?: string[] }> {
  const hookName = z
    .string()
    .regex(/^(?!\d+$)[^,_\s][^,]*$/, 'a hook name cannot be a number, start with "_" or hold a comma.');
  return closedObject({
    providers: providerList(catalog).optional().describe('The coding agents to install for. Git needs no listing.'),
    extends: oneOrMany(text).optional().describe('Configs to build on: paths, or files in installed npm packages.'),
    use: createUseSchema(builtins).optional().describe('Built-in hooks. A hook of the same name changes their keys.'),
    mcp: z
      .boolean()
      .optional()
      .describe('Register the tools for jobs and findings with each provider, as the MCP server "agenthooks".'),
    concurrency: z
      .int('expected a whole number.')
      .min(1, 'expected at least 1.')
      .optional()
      .describe("How many hooks' background jobs run at once on this machine. The default is 4."),
    hooks: z
      .record(hookName, createHookSchema(catalog))
      .nullish()
      .transform((hooks) => hooks ?? {})
      .describe('The hooks, by name. Fixers run in this order.'),
    agents: createAgentsSchema(catalog)
      .optional()
      .describe('Custom agents to dispatch, and settings for built-in ones.'),
  });
}

export function createJsonSchema(catalog: ProviderCatalog, builtins: BuiltinTable): object {
  const convert = (schema: z.ZodType) => z.toJSONSchema(schema, { io: 'input', target: 'draft-7' });
  const config = convert(createConfigSchema(catalog, builtins));
  const builtinHooks = Object.entries(builtins).map(([name, builtin]) => {
    const { $schema: _, ...options } = convert(createOptionsSchema(builtin));
    return [name, { description: builtin.summary, properties: { with: options } }];
  });
  return {
    ...config,
    title: 'agenthooks.yaml',
    patternProperties: { [ignoredKeyPattern.source]: {} },
    allOf: [{ properties: { hooks: { properties: Object.fromEntries(builtinHooks) } } }],
  };
}

function providerList(catalog: ProviderCatalog): z.ZodType<string[]> {
  const provider = z.enum(catalog.map(({ name }) => name));
  return z.union([provider, z.array(provider)]).transform((value) => [...new Set([value].flat())]);
}

function createHookSchema(catalog: ProviderCatalog) {
  const event = z.enum(listEventNames(catalog), {
    error: ({ input }) => (typeof input === 'string' ? describeUnknownEvent(input, catalog) : undefined),
  });
  const commandPattern = text.refine(
    (value) => !/&&|;|\|\||(^|\s)\||\|(\s|$)/.test(value),
    'a pattern describes one command. Write alternatives as a|b without spaces, and several patterns as a list.',
  );
  const typeNames = [...fileKinds, ...Object.keys(languages)];
  const fileType = z.enum([...typeNames, ...typeNames.map((name) => `!${name}`)], {
    error: ({ input }) =>
      `expected one of ${typeNames.join(', ')}, with or without "!"; found ${JSON.stringify(input)}.`,
  });
  const branchGlob = glob.refine(
    (value) => !/\s|^[^{]*,/.test(value),
    'expected one branch. Write several as a list: [main, "release/*"].',
  );
  const skipCondition = z.enum(skipConditions);
  const shape = {
    on: oneOrMany(event).describe('The events that fire this hook.'),
    files: oneOrMany(glob).transform(compileFileGlobs).describe('Run only for files that match these globs.'),
    exclude: oneOrMany(glob).transform(compileFileGlobs).describe('Leave out files that match these globs.'),
    types: oneOrMany(fileType).describe('Run only for files of one of these types. A leading ! takes a type away.'),
    command: oneOrMany(commandPattern).describe('Shell commands to match, such as "git push --force|-f".'),
    except: oneOrMany(commandPattern).describe('Shell commands that "command" lets through.'),
    tool: oneOrMany(toolSelector).describe('A tool class, a native tool name, or mcp:<server>/<tool> with globs.'),
    match: oneOrMany(regularExpression).describe("A regular expression over the prompt or the tool's input."),
    branch: oneOrMany(branchGlob)
      .transform(compileBranchGlobs)
      .describe('Run only on these branches; on pre-push, those pushed to. A leading ! takes away.'),
    by: z.enum(['agent', 'person']).describe('Run only when an agent, or a person, ran git.'),
    if: text.describe('A shell command that must succeed, or the hook is skipped.'),
    after: oneOrMany(text).describe('Hooks that must pass first. If one fails, this one is skipped.'),
    waitFor: oneOrMany(text).describe('Hooks that must end first, whether they pass or fail.'),
    run: text.describe('A shell command. A non-zero exit fails, and its output is the reason.'),
    deny: text.describe('Refuse, with this reason.'),
    ask: text.describe('Ask the person, with this reason.'),
    module: z
      .string()
      .regex(/\.m?[jt]s$/, 'expected the path of a .ts or .mjs file.')
      .describe('A .ts or .mjs file whose default export takes the event and returns a verdict.'),
    ...dispatchActionShape,
    fix: z.boolean().describe('It rewrites files: it runs before the checks, and is restaged at commit.'),
    stage: z.boolean().describe('With false, what the hook rewrites stays out of the commit, in the worktree.'),
    cache: z.boolean().describe('Skip this check when it has passed on the same content of all that "files" covers.'),
    inPlace: z.boolean().describe('On pre-push, run in the worktree as it stands, and not on the pushed commit.'),
    interactive: z.boolean().describe('On a git event, run alone and on the terminal, to ask the person something.'),
    verbose: z.boolean().describe('Show its output when it passes too.'),
    dir: oneOrMany(glob)
      .transform(compileDirectoryGlobs)
      .describe('Run once in each such directory that holds a file.'),
    env: environment.describe('Extra environment variables.'),
    timeout: duration.describe('Such as 500ms, 30s, 2m, or a number of seconds.'),
    async: z.boolean().describe('Run as a background job, which holds up nothing.'),
    relay: z.enum(['failure', 'always', 'never']).describe('When a background result goes to the session.'),
    onError: z.enum(['allow', 'block']).describe('What a crash or a timeout means on an agent event.'),
    with: z.record(z.string(), z.unknown()).describe("A built-in hook's own options."),
    examples: examplesSchema.describe('Commands, paths or prompts that `agenthooks test` tries on this hook.'),
    skip: z
      .union(
        [z.boolean(), skipCondition, z.array(skipCondition)],
        `expected true, false, or a list of ${skipConditions.join(', ')}.`,
      )
      .describe('Turn this hook off: always, or during a merge or a rebase, or in CI.'),
  };
  const aliases = {
    glob: 'files',
    event: 'on',
    events: 'on',
    true: 'on',
    stage_fixed: 'fix',
    root: 'dir',
    script: 'run',
    file_types: 'types',
    needs: 'after',
    depends: 'after',
    tests: 'examples',
    matcher: 'tool',
    cmd: 'run',
    entry: 'run',
  };
  return closedObject(z.object(shape).partial().shape, aliases).transform(({ skip, ...hook }, refinement) => ({
    ...separateSharedKeys(hook, refinement),
    ...readSkip(skip),
  }));
}

/** Gives a list of conditions a key of its own, so that `skip` in an approval stays true or false. */
function readSkip(skip: boolean | SkipCondition | SkipCondition[] | undefined): Pick<HookSettings, 'skip' | 'skipIn'> {
  if (skip === undefined) return {};
  return typeof skip === 'boolean' ? { skip } : { skip: false, skipIn: [skip].flat() };
}
