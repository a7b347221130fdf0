/** Runs the work, and returns false if it had to be stopped. Only a script run by `vm` can be, in the middle of a match. */
export function finishesWithin(timeout: number, work: () => void): boolean {
  const script = new (process.getBuiltinModule('node:vm').Script)('globalThis.agenthooksMatch()');
  Object.assign(globalThis, { agenthooksMatch: work });
  try {
    script.runInThisContext({ timeout });
    return true;
  } catch {
    return false;
  } finally {
    Reflect.deleteProperty(globalThis, 'agenthooksMatch');
  }
}
