// What Claude's own files say about a session.

import { join } from 'node:path';
import { listDirectory } from '../../system/files.ts';
import { homeDirectory } from '../../system/paths.ts';
import { isAlive } from '../../system/process/processes.ts';
import type { TargetSession } from '../contracts/relay.ts';
import { readSettingsIfValid } from '../shared/read-settings.ts';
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
  return byPrecedence.flatMap((path) => readSettingsIfValid(path)?.crossSessionInbound ?? []);
}

/**
 * Whether Claude's own records show a live process for the session. Ours can be wrong: a second process on the same id
 * ends it there while the first lives on, and resuming it then would fork it.
 */
export function isOpenAnywhere(target: TargetSession): boolean {
  const directory = join(configDirectory(target), 'sessions');
  return listDirectory(directory)
    .filter((name) => name.endsWith('.json'))
    .map((name) => readSettingsIfValid(join(directory, name)))
    .some((record) => record?.sessionId === target.id && isAlive({ pid: Number(record.pid) }));
}

function configDirectory({ address }: Pick<TargetSession, 'address'>): string {
  return address.CLAUDE_CONFIG_DIR || join(address.HOME || homeDirectory(), '.claude');
}
