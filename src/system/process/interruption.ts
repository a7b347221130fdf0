const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Turns Ctrl-C and its kin into an abort for as long as the work runs, so that it can stop children and clean up. */
export async function whileInterruptible<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  process.getBuiltinModule('node:events').setMaxListeners(0, controller.signal);
  const abort = (signal: NodeJS.Signals): void => controller.abort(signal);
  for (const signal of signals) process.on(signal, abort);
  try {
    return await work(controller.signal);
  } finally {
    await takePendingSignals();
    for (const signal of signals) process.off(signal, abort);
  }
}

/** Lets the handlers run for signals that came during synchronous work, so that `aborted` is up to date. */
export async function takePendingSignals(): Promise<void> {
  // Node reads signals when it polls, and only the second of these is sure to come after a poll.
  await new Promise(setImmediate);
  await new Promise(setImmediate);
}
