import { sha256 } from '../../system/hash.ts';
import type { HookGroup, PlacedHandler } from '../shared/hook-groups.ts';

/** The key under which Codex keeps an entry's trust. It holds the entry's position, so it changes when that moves. */
export function trustKey(path: string, { native, groupIndex, handlerIndex }: PlacedHandler): string {
  return `${path}:${toSnakeCase(native)}:${groupIndex}:${handlerIndex}`;
}

/** Codex's hash of an entry that has no matcher and spells out its timeout, as ours do: compact JSON with sorted keys. */
export function trustHash({
  native,
  handler: { commandWindows: _onlyHashedOnWindows, ...handler },
}: HookGroup): string {
  const sorted = Object.entries({ async: false, ...handler }).sort(([a], [b]) => (a < b ? -1 : 1));
  return `sha256:${sha256(JSON.stringify({ event_name: toSnakeCase(native), hooks: [Object.fromEntries(sorted)] }))}`;
}

function toSnakeCase(native: string): string {
  return native.replace(/\B[A-Z]/g, '_$&').toLowerCase();
}
