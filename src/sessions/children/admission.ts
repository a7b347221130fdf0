import { limit, MiB } from '../../system/limits.ts';
import { isLive, type Roster } from './roster.ts';

const commandOverheadBytes = 256;

/** Only growth can be refused, so an ending or a repeat always passes. */
export function isAdmissible(before: Roster, after: Roster): boolean {
  const fits = (measure: (roster: Roster) => number, most: number): boolean =>
    measure(after) <= most || measure(after) <= measure(before);
  return fits(countLiveAgents, limit('liveSubagents', 128)) && fits(sumCommandBytes, limit('liveCommandBytes', MiB));
}

function countLiveAgents({ threads }: Roster): number {
  return threads.filter(isLive).length;
}

function sumCommandBytes({ commands }: Roster): number {
  return commands.reduce((sum, command) => sum + Buffer.byteLength(JSON.stringify(command)) + commandOverheadBytes, 0);
}
