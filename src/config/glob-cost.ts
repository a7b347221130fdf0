/** Whether the glob could take minutes to match one long name. */
export function isCostlyGlob(pattern: string): boolean {
  const plain = pattern.replace(/\\./g, '_');
  const countStars = (text: string): number => text.match(/\*+/g)?.length ?? 0;
  // Only one of a brace's choices is tried at a time.
  const widest = plain.replace(/\{([^{}]*)\}/g, (_, choices: string) =>
    choices.split(',').reduce((most, choice) => (countStars(choice) > countStars(most) ? choice : most)),
  );
  const names = widest.split('/');
  return (
    names.some((name) => countStars(name) > 4) ||
    names.filter((name) => name === '**').length > 4 ||
    /[*+]\([^)]*[*+?(]/.test(plain)
  );
}
