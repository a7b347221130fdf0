import { findEnclosingSession } from '../../sessions/identity/current-session.ts';

/** Throws when an agent runs the command without `--yes`, which it is to add only if the person says so. */
export function requirePerson(options: { yes?: boolean }, deed: string, command: string): void {
  if (options.yes || !findEnclosingSession()) return;
  throw new Error(
    `this is an agent's shell, and ${deed} is the person's decision. Ask them to run \`agenthooks ${command}\`, or to tell you to add --yes.`,
  );
}
