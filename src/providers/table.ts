import { claude } from './claude/claude.ts';
import { codex } from './codex/codex.ts';
import { copilot } from './copilot/copilot.ts';
import { cursor } from './cursor/cursor.ts';
import { gemini } from './gemini/gemini.ts';
import { kimi } from './kimi/kimi.ts';
import { opencode } from './opencode/opencode.ts';
import type { Provider } from './provider.ts';

export const providers: readonly Provider[] = [claude, codex, gemini, copilot, cursor, opencode, kimi];

export function findProvider(name: string): Provider | undefined {
  return providers.find((provider) => provider.name === name);
}

/**
 * The provider that sent a payload through one of `owner`'s entries. Only the payload can tell, since variables are
 * inherited.
 */
export function findCaller(owner: Provider, payload: unknown): Provider {
  return (owner.lendsEntries && providers.find((provider) => provider.isCallerOf?.(payload))) || owner;
}
