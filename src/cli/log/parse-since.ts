import { usageError } from '../../system/errors.ts';

const unitMs: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Reads `10m` as that long ago, and a date with or without a time as local time, as the log prints it. */
export function parseSince(text: string): number {
  const [, count, unit = ''] = /^(\d+(?:\.\d+)?)([smhd])$/.exec(text) ?? [];
  if (count) return Date.now() - Number(count) * (unitMs[unit] ?? 0);
  const [, date, time = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d\S*))?$/.exec(text) ?? [];
  const at = Date.parse(`${date}T${time}`);
  // `Date` takes the 31st of February for a day in March.
  if (date && !Number.isNaN(at) && new Date(date).toISOString().startsWith(date)) return at;
  throw usageError(`--since expects a time such as 10m, 2h, 1d or "2026-01-31 14:05", and got "${text}".`);
}
