// What Claude Code would send and run.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Subject } from './measure.ts';
import { executable, type Scratch } from './scratch.ts';

/** A cold call, which is expected to have no opinion. */
export function createCall(scratch: Scratch, native: string, fields: object = {}): Subject {
  const input = JSON.stringify({ session_id: 'bench', cwd: scratch.root, hook_event_name: native, ...fields });
  return { scratch, command: [executable, 'run', '--provider', 'claude'], input, expect: '{}' };
}

/** The command of an event's entry in the settings file, given to a shell as the agent does. */
export function readEntry({ root }: Scratch, native: string): Subject['command'] {
  const { hooks } = JSON.parse(readFileSync(join(root, '.claude/settings.json'), 'utf8'));
  return ['/bin/sh', '-c', hooks[native][0].hooks[0].command];
}
