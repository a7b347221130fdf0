import { cachedPassTables } from './tables/cached-passes.ts';
import { childTables } from './tables/children.ts';
import { firingTables } from './tables/firings.ts';
import { heldContextTables } from './tables/held-context.ts';
import { inventoryTables } from './tables/inventories.ts';
import { jobTables } from './tables/jobs.ts';
import { messageTables } from './tables/messages.ts';
import { reflogMarkTables } from './tables/reflog-marks.ts';
import { sessionTables } from './tables/sessions.ts';
import { warmReplyTables } from './tables/warm-replies.ts';

/** Step N takes `user_version` from N to N + 1. A released step never changes: append one. */
export const migrations: readonly (readonly string[])[] = [
  [
    sessionTables,
    firingTables,
    jobTables,
    childTables,
    messageTables,
    inventoryTables,
    cachedPassTables,
    reflogMarkTables,
    heldContextTables,
    warmReplyTables,
  ],
];
