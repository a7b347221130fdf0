// What the config knows of a built-in hook. The table itself is in a higher folder, and is handed in.
import type { HookSettings } from './config.ts';

export type BuiltinTable = Readonly<Record<string, Builtin>>;

export interface Builtin {
  summary: string;
  /** The layer that a file's hook of the same name merges over. */
  settings: HookSettings & { on: string[] };
  /** What it takes under `with`. */
  options: Readonly<Record<string, BuiltinOption>>;
}

export type BuiltinOption = { description: string } & (
  | { type: 'boolean'; default: boolean }
  | { type: 'number'; default: number }
  | { type: 'words'; default: readonly string[] }
  | { type: 'choice'; values: readonly string[]; default: string }
  | { type: 'globs' }
);

export function findBuiltin(builtins: BuiltinTable, name: string): Builtin | undefined {
  return Object.hasOwn(builtins, name) ? builtins[name] : undefined;
}
