import type { PlannedFiles } from '../../system/edit/planned-files.ts';
import { parseToml } from '../../system/edit/toml-edit.ts';
import { displayPath } from '../../system/paths.ts';
import type { ProviderSetup, Scope, SetupRequest } from '../contracts/setup.ts';
import { type Provider, timeoutSecondsOf } from '../provider.ts';
import { mayHoldEntry, renderEntryCommand, renderWindowsCommand } from '../shared/entry-command.ts';
import { type HookGroup, setHookGroups } from '../shared/hook-groups.ts';
import { diagnose } from './diagnose.ts';
import { hooksPath, userConfigPath } from './home.ts';
import { registerMcpServer } from './mcp-registration.ts';
import { findStrayKey, isFolderTrusted, updateTrust } from './trust.ts';

export function createSetup(provider: Provider): ProviderSetup {
  return {
    useSigns: ['sessions/*', 'history.jsonl', 'auth.json'],
    projectSigns: ['.codex'],
    projectFile: '.codex/hooks.json',
    fixedEntries: true,
    registerMcpServer,
    diagnose,
    configure: (request, files) => configure(provider, request, files),
  };
}

function configure(
  provider: Provider,
  { scope, workspace, subscriptions, trust }: SetupRequest,
  files: PlannedFiles,
): string[] {
  const path = hooksPath(workspace?.root);
  // In a linked worktree Codex reads the main checkout's file, and keys trust by it.
  const readPath = hooksPath(workspace?.mainRoot);
  const before = files.read(readPath);
  setHookGroups(
    files,
    path,
    subscriptions.map(({ native }) => renderGroup(provider, native, scope)),
  );
  const after = files.read(readPath);
  const isInstalling = subscriptions.length > 0;
  if (!isInstalling && after === before) return [];
  const own = Object.keys(provider.events).map((native) => renderGroup(provider, native, scope));
  const newlyTrusted = updateTrust(files, { path: readPath, before, after }, trust ? own : []);
  if (!isInstalling) return [];
  const strayKey = findStrayKey(files.read(path));
  const userConfig = parseToml(files.read(userConfigPath()) ?? '', userConfigPath());
  return [
    newlyTrusted > 0 && `Marked our ${newlyTrusted} entries as trusted, and no others (--no-trust skips this).`,
    !trust && 'Our entries run only once you trust them, which Codex offers when it starts.',
    strayKey && `It ignores all of ${displayPath(path)} because of the key "${strayKey}". Remove that key.`,
    readPath !== path &&
      !mayHoldEntry(after) &&
      `It reads hooks from the main checkout. Run \`agenthooks install\` in ${displayPath(workspace?.mainRoot ?? '')} too.`,
    workspace &&
      !isFolderTrusted(userConfig, workspace) &&
      'It runs project hooks only in a folder that you trust, and asks when you start it here.',
  ].filter((note) => typeof note === 'string');
}

/**
 * Renders an entry. Codex hashes all of it but the Windows command, so a change here would silently untrust every
 * installed entry.
 */
function renderGroup(provider: Provider, native: string, scope: Scope): HookGroup {
  const handler = {
    type: 'command',
    command: renderEntryCommand(provider, native, scope),
    ...renderWindowsCommand('commandWindows', scope),
    timeout: timeoutSecondsOf(provider, native),
  };
  // By default Codex cuts the middle out of context over 10,000 bytes.
  const takesContext = provider.events[native]?.honours.includes('context');
  return { native, handler: takesContext ? { ...handler, additionalContextLimit: 0 } : handler };
}
