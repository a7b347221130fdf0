const pollMs = 20;

/** Resolves after a time. Code in the snapshot uses it in place of node:timers/promises, which every call would load. */
export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Polls until the condition holds. False if time runs out first. */
export async function waitFor(condition: () => boolean, timeoutMs: number): Promise<boolean> {
  for (const deadline = Date.now() + timeoutMs; !condition(); await sleep(pollMs)) {
    if (Date.now() >= deadline) return false;
  }
  return true;
}
