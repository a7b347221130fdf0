import type { Scope } from '../contracts/setup.ts';
import type { Provider } from '../provider.ts';

/** The launcher's path, in shell. */
export const launcherExpression = '${AGENTHOOKS_HOME:-${XDG_STATE_HOME:-$HOME/.local/state}/agenthooks}/launcher';

/**
 * The command in a provider's settings. It is committed and hashed, so its text never changes: speed-ups go in the
 * launcher, which never returns once it finds the executable. Without one, the rest gives the provider's no-op.
 * It is one simple command with no backslash, so any login shell reads it alike and a here-document can follow it.
 */
export function renderEntryCommand(provider: Provider, native: string, scope: Scope): string {
  const noOpinion = provider.noOpinion ? `echo ${provider.noOpinion}` : 'exit 0';
  const flags = [
    `--provider ${provider.name} --event ${native}`,
    ...(scope === 'user' && !provider.mergesIdenticalEntries ? ['--entry user'] : []),
    ...(provider.events[native]?.detached ? ['--async'] : []),
  ];
  return `/bin/sh -c 'ah="${launcherExpression}"; [ -r "$ah" ] && . "$ah"; cat >/dev/null; ${noOpinion}' agenthooks run ${flags.join(' ')}`;
}

/**
 * Follows the provider's name in an entry that waits to wake its session. It is no flag, since a teammate's older
 * version would ignore that and run the stop's hooks twice, while it does nothing for a provider that it does not know.
 */
export const wakeSuffix = '-wake';

export function renderWakeCommand(provider: Provider, native: string, scope: Scope): string {
  return renderEntryCommand({ ...provider, name: provider.name + wakeSuffix }, native, scope);
}

/**
 * What a committed entry runs on Windows, which has no `/bin/sh`, under the key that its readers have for that.
 * PowerShell and cmd read it alike, and no output means no opinion.
 */
export function renderWindowsCommand(key: string, scope: Scope): Record<string, string> {
  return scope === 'project' ? { [key]: 'exit 0' } : {};
}

export function isEntryCommand(command: unknown): boolean {
  return typeof command === 'string' && /^\/bin\/sh -c 'ah=[^']*' agenthooks run --provider [\w -]+$/.test(command);
}

/** Whether a file's text may hold an entry. It does not parse, so that a broken file with nothing of ours is no error. */
export function mayHoldEntry(text: string | undefined): boolean {
  return text?.includes('agenthooks run') ?? false;
}
