import type { DraftHook } from '../draft/draft.ts';

/** These need no tool and no git, so every config starts with something that works. */
export const starterGuards: readonly DraftHook[] = [
  {
    name: 'no-verify',
    comment: 'An agent may not skip the git hooks.',
    on: ['pre-shell'],
    command: ['git commit --no-verify|-n', 'git push --no-verify'],
    deny: 'Fix what the hooks report instead of skipping them.',
  },
  {
    name: 'secrets',
    comment: "Keeps an agent's file tools out of .env files.",
    on: ['pre-read', 'pre-edit'],
    files: ['.env*'],
    exclude: ['*.{example,sample,template}'],
    deny: 'This file holds secrets. Ask for what you need from it.',
  },
];
