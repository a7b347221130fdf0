import type { Store } from '../../store/store.ts';
import { hashedName } from '../../system/hash.ts';

/** The notices that this session's person has not been shown yet, which now count as shown. */
export function takeUnseenNotices(store: Store, session: string, notices: readonly string[]): string[] {
  return notices.filter((notice) =>
    store.run('INSERT OR IGNORE INTO notices VALUES (?, ?)', session, hashedName(notice)),
  );
}
