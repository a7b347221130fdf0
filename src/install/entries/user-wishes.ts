// A wish is what one owner needs in a provider's user file. They are stored because several share that file: `install
// --user`, and each clone that needs entries which no file of its own can give.
import { rmSync } from 'node:fs';
import type { Subscription } from '../../providers/contracts/setup.ts';
import { readJsonIfPresent, writePrivateFile } from '../../system/files.ts';
import { statePath } from '../../system/paths.ts';

export interface Wish {
  subscriptions: Subscription[];
  mcp: boolean;
  /** It holds the committed entries too, since the provider would miss them in some part of the clone. */
  standsIn?: boolean;
}

/** What each owner needs in the user's files: `user`, or the name of a clone's approvals. */
export type Wishes = Record<string, Wish>;

export function readWishes(provider: string): Wishes {
  return readJsonIfPresent<Wishes>(wishesPath(provider)) ?? {};
}

export function writeWishes(provider: string, wishes: Wishes): void {
  const entries = Object.entries(wishes).filter(([, { subscriptions, mcp }]) => mcp || subscriptions.length > 0);
  if (entries.length > 0) writePrivateFile(wishesPath(provider), JSON.stringify(Object.fromEntries(entries)));
  else rmSync(wishesPath(provider), { force: true });
}

function wishesPath(provider: string): string {
  return statePath('user-entries', `${provider}.json`);
}
