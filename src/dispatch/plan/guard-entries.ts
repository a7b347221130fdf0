import type { AddGuards } from '../../providers/contracts/dispatch.ts';
import type { Provider } from '../../providers/provider.ts';
import type { PlannedFiles } from '../../system/edit/planned-files.ts';

/**
 * Gives a function that adds our entries to a provider's settings, for a read-only dispatch, which loads none from the
 * project. They are what `install --user` would write, for every tool and for each event that can be denied or that
 * tracks a session.
 */
export async function loadGuardEntries(provider: Provider): Promise<AddGuards> {
  const setup = await provider.loadSetup();
  const subscriptions = Object.entries(provider.events)
    .filter(([, { event, endsTurn, honours }]) => endsTurn || event?.startsWith('session-') || honours.includes('deny'))
    .map(([native]) => ({ native }));
  return (settings) => {
    // The first file that the setup edits is the one with the entries. Nothing reaches the disk.
    const texts = new Map<string, string | undefined>();
    const read = (path: string): string | undefined => (texts.size === 0 ? settings : texts.get(path));
    const files: PlannedFiles = {
      read,
      edit: (path, change) => texts.set(path, change(read(path), {})),
      list: () => [],
    };
    setup.configure({ scope: 'user', workspace: undefined, subscriptions, mcp: false, trust: false }, files);
    return [...texts.values()][0] ?? '';
  };
}
