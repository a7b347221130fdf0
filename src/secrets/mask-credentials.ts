// Masks the credentials that only their place gives away, in a text that a person must still be able to read.
import { isSecretAssignment } from './values.ts';

const value = String.raw`("[^"]*"|'[^']*'|[^\s"'&;|]+)`;
const places = [
  String.raw`(://[^\s/:@]*:)([^\s/]+)(?=@)`,
  String.raw`(://)([\w-]{20,})(?=@)`,
  String.raw`(\b(?:Bearer|Authorization: *(?:Basic|Token)) +)([\w.~+/=-]{8,})`,
  String.raw`(\b(?:set-)?cookie: *)([^"'\n]+)`,
  String.raw`((?:\s-u|--user)[ =]["']?[^\s:]+:(?![\d$]+(?:\s|$)))([^\s"']+)`,
].map((source) => new RegExp(source, 'gi'));
// As in `NAME=value`, `"name": "value"`, `X-Api-Key: value` and `--name value`. The value may hold another such pair.
const pair = new RegExp(
  String.raw`(?<![\w.-])(?:([\w.-]+)(?:=|["']: *)|(\w+-[\w-]+): +|(--[\w-]+) +(?!-))(?=${value})`,
  'g',
);

export function maskCredentials(given: string): string {
  const text = places.reduce((masked, place) => masked.replace(place, '$1***'), given);
  let [masked, end] = ['', 0];
  for (const { 0: start, 1: name, 2: header, 3: flag, 4: word = '', index } of text.matchAll(pair)) {
    const key = name ?? header ?? flag ?? '';
    if (index < end || !isSecretAssignment({ key, value: word.replace(/^["']|["']$/g, '') })) continue;
    masked += `${text.slice(end, index)}${start}***`;
    end = index + start.length + word.length;
  }
  return masked + text.slice(end);
}
