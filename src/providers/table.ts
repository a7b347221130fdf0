import { claude } from './claude/claude.ts';
import { codex } from './codex/codex.ts';
import { gemini } from './gemini/gemini.ts';
import { opencode } from './opencode/opencode.ts';
import type { Provider } from './provider.ts';

export const providers: readonly Provider[] = [claude, codex, gemini, opencode];

export function findProvider(name: string): Provider | undefined {
  return providers.find((provider) => provider.name === name);
}
