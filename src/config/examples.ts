// The `examples` key, which only `agenthooks test` reads. It is kept apart from a hook's settings, so no approval holds it.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Layer } from './config.ts';
import type { DescribedIssue } from './describe-issue.ts';
import { dropExamples } from './drop-examples.ts';
import { type ParsedYaml, parseYaml } from './parse-yaml.ts';
import { closedObject, text } from './values.ts';

const exampleForms = ['command', 'path', 'read', 'edit', 'prompt'] as const;
export type ExampleForm = (typeof exampleForms)[number];

const expectations = ['denies', 'allows'] as const;

export interface Example {
  expected: (typeof expectations)[number];
  text: string;
  /** Absent for a plain string, whose form follows from the hook. */
  form?: ExampleForm;
  file: string;
  line: number;
  /** Its place in the file's keys. */
  path: PropertyKey[];
}

/** By the name of the hook. */
export type ExampleTable = Map<string, Example[]>;

const namedExample = closedObject(Object.fromEntries(exampleForms.map((form) => [form, text.optional()]))).refine(
  (value) => Object.keys(value).length === 1,
  `expected one key, of ${exampleForms.join(', ')}.`,
);
const exampleList = z.union([text, z.array(z.union([text, namedExample]))]);

export const examplesSchema = closedObject(
  {
    denies: exampleList.optional().describe('What the hook must refuse, or ask about.'),
    allows: exampleList.optional().describe('What the hook must let through.'),
  },
  { deny: 'denies', asks: 'denies', blocks: 'denies', allow: 'allows', passes: 'allows' },
);

/** Takes the examples out of a layer that the schema has just given. */
export function takeExamples(layer: Layer, file: string, yaml: ParsedYaml): ExampleTable {
  const table: ExampleTable = new Map();
  const hooks = (layer.hooks ?? {}) as Record<string, { examples?: z.infer<typeof examplesSchema> }>;
  for (const [name, hook] of Object.entries(hooks)) {
    const { examples } = hook;
    if (!examples) continue;
    delete hook.examples;
    const listed = expectations.flatMap((expected) =>
      [examples[expected] ?? []].flat().map((written, index): Example => {
        const path = ['hooks', name, 'examples', expected, index];
        const [form, value] = typeof written === 'string' ? [undefined, written] : (Object.entries(written)[0] ?? []);
        return { expected, text: value ?? '', form: form as ExampleForm, file, line: yaml.lineOf(path), path };
      }),
    );
    table.set(name, listed);
  }
  return table;
}

/** An issue if the file means something else without its examples. They could then change a hook with no approval. */
export function checkExamplesStandAlone(source: string, yaml: ParsedYaml, table: ExampleTable): DescribedIssue[] {
  const rest = dropExamples(source);
  if (rest === source || isDeepStrictEqual(readMeaning(parseYaml(rest).value), readMeaning(yaml.value))) return [];
  const [name = ''] = table.keys();
  const message =
    'another key depends on the lines of some "examples", which no approval covers. Give them lines of their own, and move any anchor in them to a top-level "x-" key.';
  return [{ path: ['hooks', name, 'examples'], message }];
}

function readMeaning(value: unknown): unknown {
  if (value === undefined) return undefined;
  const { hooks, ...rest } = Object(value);
  const settings = Object.entries(hooks ?? {}).map(([name, hook]) => {
    const { examples: _, ...keys } = Object(hook);
    return [name, keys];
  });
  return [rest, settings.filter(([, keys]) => Object.keys(keys).length > 0)];
}
