import { displayPath } from '../../system/paths.ts';
import type { Checkup, Diagnosis } from '../contracts/diagnosis.ts';
import { dig } from '../shared/fields.ts';
import { readSettings } from '../shared/read-settings.ts';
import { hooksPath } from './paths.ts';

/**
 * Warns of a hooks file with a URL in a command. It is only a warning, since it rests on reports that some releases
 * ignore such a file.
 */
export function diagnose({ workspace }: Checkup): Diagnosis[] {
  const hasUrl = (path: string): boolean =>
    Object.values(readSettings(path, true).hooks ?? {})
      .flat()
      .some((handler) => String(dig(handler, 'command')).includes('://'));
  return [hooksPath(workspace.root), hooksPath()].filter(hasUrl).map((path) => ({
    isBroken: false,
    problem: `It may ignore all of ${displayPath(path)}, because a command there holds a URL.`,
    fix: 'Move that command into a script',
  }));
}
