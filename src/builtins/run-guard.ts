import type { Verdict } from '../protocol/verdict.ts';
import type { Guard, GuardCall } from './guard.ts';
import { protectHooks } from './guards/hooks/protect-hooks.ts';
import { protectSecrets } from './guards/secrets/protect-secrets.ts';
import { protectWork } from './guards/work/protect-work.ts';
import { builtins } from './table.ts';

const guards: Readonly<Record<string, Guard>> = {
  'protect-work': protectWork,
  'protect-secrets': protectSecrets,
  'protect-hooks': protectHooks,
  'conventional-commit': async (call) => (await import('./checks/conventional-commit.ts')).conventionalCommit(call),
};

export async function runGuard(name: string, call: GuardCall): Promise<Verdict> {
  return (await guards[name]?.({ ...call, options: withDefaults(name, call.options) })) ?? {};
}

export function withDefaults(name: string, options: GuardCall['options']): GuardCall['options'] {
  const defaults = Object.entries(builtins[name]?.options ?? {}).flatMap(([key, option]) =>
    'default' in option ? [[key, option.default]] : [],
  );
  return { ...Object.fromEntries(defaults), ...options };
}
