export const KiB = 1024;
export const MiB = 1024 * KiB;

const lowered = new Map<string, number>();

/** A named limit. Tests lower one with `AGENTHOOKS_TEST_LIMITS=name=value,…`; none can be raised. */
export function limit(name: string, value: number): number {
  const override = process.env.AGENTHOOKS_TEST_LIMITS?.split(',').find((entry) => entry.startsWith(`${name}=`));
  return Math.min(value, lowered.get(name) ?? value, override ? Number(override.slice(name.length + 1)) : value);
}

/** Lowers a named limit for the rest of this process. */
export function lowerLimit(name: string, value: number): void {
  lowered.set(name, value);
}

/** How long finished things are kept: sessions, jobs, the log and checkpoints. */
export function retentionMs(): number {
  return limit('retentionMs', 7 * 86_400_000);
}
