import { listTables } from '../../system/edit/toml-lists.ts';
import { displayPath } from '../../system/paths.ts';
import type { Diagnosis } from '../contracts/diagnosis.ts';
import { readTomlSettings } from '../shared/read-settings.ts';
import { events } from './events.ts';
import { configPath } from './home.ts';

const accepted: Record<string, (value: unknown) => boolean> = {
  event: (name) => Object.hasOwn(events, String(name)),
  matcher: (pattern) => typeof pattern === 'string',
  command: (command) => typeof command === 'string' && command !== '',
  timeout: (seconds) => Number.isInteger(seconds) && Number(seconds) >= 1 && Number(seconds) <= 600,
};

/** Checks every hook in Kimi's config, since one fault in anyone's disables them all. */
export function diagnose(): Diagnosis[] {
  const path = configPath();
  return listTables({ data: readTomlSettings(path) }, 'hooks').flatMap((hook, index) =>
    Object.entries(hook)
      .filter(([key, value]) => !Object.hasOwn(accepted, key) || !accepted[key]?.(value))
      .map(([key]) => ({
        isBroken: true,
        problem: `It ignores every hook in ${displayPath(path)}, because it does not accept the "${key}" of hook ${index + 1}.`,
        fix: `Correct or remove that "${key}"`,
      })),
  );
}
