/** `value` is the attached text or else the next word, which for an unknown option may really be an operand. */
export type Flag = { name: string; value: string | undefined };

export function isOption(word: string): boolean {
  return word.length > 1 && word.startsWith('-');
}

export function hasFlag({ flags }: { flags: readonly Flag[] }, ...names: string[]): boolean {
  return flags.some(({ name }) => names.includes(name));
}

/** The flags in one word such as `-fu` or `--file=x`, and whether the next word is known to be a value. */
export function readOption(
  word: string,
  next: string | undefined,
  valueOptions: string[],
  clusters = true,
): { flags: Flag[]; takesNext: boolean } {
  const equals = word.indexOf('=');
  const whole =
    equals < 0 ? { name: word, value: next } : { name: word.slice(0, equals), value: word.slice(equals + 1) };
  const flags = [whole];
  if (!clusters || word.startsWith('--')) return { flags, takesNext: valueOptions.includes(word) };

  const letters = /^-(\w{0,64})/.exec(word)?.[1] ?? '';
  for (let index = 0; index < letters.length; index++) {
    const name = `-${letters[index]}`;
    const attached = word.slice(index + 2);
    flags.push({ name, value: attached || next });
    if (valueOptions.includes(name)) return { flags, takesNext: attached === '' };
    if (valueOptions.includes(`${name}?`)) break;
  }
  return { flags, takesNext: false };
}
