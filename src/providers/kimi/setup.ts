import { editTomlFile, type TomlDocument, type TomlTable } from '../../system/edit/toml-edit.ts';
import { appendListedTable, listTables, removeListedTable } from '../../system/edit/toml-lists.ts';
import type { ProviderSetup, Subscription } from '../contracts/setup.ts';
import { type Provider, timeoutSecondsOf } from '../provider.ts';
import { isEntryCommand, mayHoldEntry, renderEntryCommand } from '../shared/entry-command.ts';
import { renderToolPattern } from '../shared/tool-names.ts';
import { diagnose } from './diagnose.ts';
import { awaitedEvents } from './events.ts';
import { configPath } from './home.ts';
import { shieldCommand, unshieldCommand } from './late-hooks.ts';
import { registerMcpServer } from './mcp.ts';

export function createSetup(provider: Provider): ProviderSetup {
  return {
    useSigns: ['sessions/*', 'session_index.jsonl'],
    projectSigns: ['.kimi-code'],
    fixedEntries: false,
    diagnose,
    registerMcpServer,
    configure({ scope, subscriptions }, files) {
      const path = configPath();
      const wanted = subscriptions.map((subscription) => renderHook(provider, subscription));
      if (scope !== 'user' || (wanted.length === 0 && !mayHoldEntry(files.read(path)))) return [];
      editTomlFile(files, path, (document) => setHooks(document, wanted));
      return wanted.length > 0 ? diagnose().map(({ problem, fix }) => `${problem} ${fix}.`) : [];
    },
  };
}

function renderHook(provider: Provider, { native, tools }: Subscription): TomlTable {
  const command = renderEntryCommand(provider, native, 'user');
  return {
    event: native,
    ...(tools && { matcher: renderToolPattern(tools) }),
    command: awaitedEvents.includes(native) ? command : shieldCommand(command),
    timeout: timeoutSecondsOf(provider, native),
  };
}

/**
 * Leaves exactly these entries of ours in the file. They are compared by their values, since Kimi rewrites the file's
 * layout.
 */
function setHooks(document: TomlDocument, wanted: readonly TomlTable[]): void {
  const isSame = (one: TomlTable, other: TomlTable): boolean =>
    Object.keys({ ...one, ...other }).every((key) => one[key] === other[key]);
  const present = listTables(document, 'hooks');
  const kept = wanted.map((hook) => present.findIndex((table) => isSame(table, hook)));
  for (const [index, { command }] of [...present.entries()].reverse()) {
    const isOurs = isEntryCommand(unshieldCommand(String(command)));
    if (isOurs && !kept.includes(index)) removeListedTable(document, 'hooks', index);
  }
  for (const [index, hook] of wanted.entries()) {
    if (kept[index] === -1) appendListedTable(document, 'hooks', hook);
  }
}
