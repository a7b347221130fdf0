import { claude } from './claude/claude.ts';
import { codex } from './codex/codex.ts';
import type { Provider } from './provider.ts';

export const providers: readonly Provider[] = [claude, codex];

export function findProvider(name: string): Provider | undefined {
  return providers.find((provider) => provider.name === name);
}
