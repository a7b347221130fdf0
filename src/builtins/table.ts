// The hooks that `use` can name. The docs, the JSON Schema and `agenthooks builtins` all come from this table.
import type { BuiltinTable } from '../config/builtin.ts';
import { severities } from '../findings/answer/severity.ts';
import { checks } from './checks/table.ts';
import { preCommit } from './pre-commit.ts';
import { tools } from './tools/table.ts';
import { toBuiltin } from './tools/tool.ts';

export const builtins: BuiltinTable = {
  'protect-work': {
    summary:
      "Asks before a command loses work that is not the agent's own, and checkpoints uncommitted files at each prompt",
    settings: { on: ['pre-shell', 'prompt', 'stop', 'pre-commit'], guard: 'protect-work' },
    options: {
      checkpoints: { type: 'boolean', default: true, description: 'Take a checkpoint at each prompt' },
    },
  },
  'protect-secrets': {
    summary: "Keeps agents out of secret files, masks their values in a tool's output, and refuses to commit either",
    settings: { on: ['pre-tool', 'post-tool', 'tool-error', 'pre-commit'], guard: 'protect-secrets' },
    options: {
      files: { type: 'globs', description: 'More files that hold secrets' },
      mask: { type: 'boolean', default: true, description: "Mask the project's secret values in a tool's output" },
    },
  },
  'protect-hooks': {
    summary: 'Keeps agents from skipping, switching off or changing the hooks',
    settings: { on: ['pre-shell', 'pre-edit'], guard: 'protect-hooks' },
    options: {},
  },
  ...checks,
  ...Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, toBuiltin(name, tool)])),
  'open-findings': {
    summary: 'Makes a push wait for its reviews, and refuses it while a serious finding is open',
    settings: { on: ['pre-push'], guard: 'open-findings' },
    options: {
      severity: {
        type: 'choice',
        values: severities,
        default: 'high',
        description: 'The least severe open finding that refuses a push',
      },
      unreviewed: {
        type: 'choice',
        values: ['allow', 'block'],
        default: 'allow',
        description: 'Whether an unreviewed commit may be pushed',
      },
    },
  },
  'pre-commit': preCommit,
};
