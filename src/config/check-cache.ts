import type { HookSettings } from './config.ts';

// On any other, a hook judges a message, a prompt or a tool call, and not the files on disk.
const cacheableEvents = [
  'pre-commit',
  'pre-merge-commit',
  'pre-applypatch',
  'pre-push',
  'pre-rebase',
  'post-commit',
  'post-merge',
  'post-applypatch',
  'post-checkout',
  'post-rewrite',
  'post-edit',
  'stop',
  'subagent-stop',
];

/** Why an earlier pass could not stand in for a run of this hook, if that is so. */
export function findCacheProblem({ run, fix, files, on = [] }: HookSettings): string | undefined {
  if (run === undefined) return 'applies to "run" only.';
  if (fix) return 'applies to checks only, and this hook has "fix: true".';
  if (!files) return 'needs "files", to say what the result depends on. For every file, write files: "*".';
  const event = on.find((name) => !cacheableEvents.includes(name));
  return event && `a result on ${event} depends on more than files. Expected only: ${cacheableEvents.join(', ')}.`;
}
