/** Where an error was thrown, innermost first. */
export function listStackFrames(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  const frames = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length) ?? '';
  return [...frames.matchAll(/^ +at (.+)$/gm)].map(([, frame = '']) => frame);
}
