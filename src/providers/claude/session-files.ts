// What Claude's own files say about a session.
import { join } from 'node:path';
import { listDirectory, readRegularFile } from '../../system/files.ts';
import { parseJsonObject } from '../../system/json.ts';
import { homeDirectory } from '../../system/paths.ts';
import { isAlive } from '../../system/process/processes.ts';
import type { TargetSession } from '../contracts/relay.ts';
import { listManagedSettings } from './managed.ts';

/** Whether Claude would hold a message from a detached process for approval, or drop it. */
export function holdsInboundMessages(target: TargetSession): boolean {
  const policies = listInboundPolicies(target);
  return policies.length > 0
    ? policies.some((policy) => policy !== 'accept')
    : target.address.mode === 'bypassPermissions';
}

/** What the settings files say under `crossSessionInbound`. */
export function listInboundPolicies(target: Pick<TargetSession, 'root' | 'address'>): unknown[] {
  const { project = target.root } = target.address;
  const byPrecedence = [
    ...listManagedSettings(),
    join(project, '.claude', 'settings.local.json'),
    join(project, '.claude', 'settings.json'),
    join(configDirectory(target), 'settings.json'),
  ];
  return byPrecedence.flatMap((path) => readObject(path)?.crossSessionInbound ?? []);
}

/**
 * Whether Claude's own records show a live process for the session. Ours can be wrong: a second process on the same id
 * ends it there while the first lives on, and resuming it then would fork it.
 */
export function isOpenAnywhere(target: TargetSession): boolean {
  const directory = join(configDirectory(target), 'sessions');
  const names = listDirectory(directory);
  return names
    .filter((name) => name.endsWith('.json'))
    .map((name) => readObject(join(directory, name)))
    .some((record) => record?.sessionId === target.id && isAlive({ pid: Number(record.pid) }));
}

function configDirectory({ address }: Pick<TargetSession, 'address'>): string {
  return address.CLAUDE_CONFIG_DIR || join(address.HOME || homeDirectory(), '.claude');
}

/** Reads one of Claude's JSON files. Like Claude, it ignores one that does not parse. */
function readObject(path: string): Record<string, unknown> | undefined {
  return parseJsonObject(readRegularFile(path) ?? '');
}
