// Masks the credentials that only their place gives away, in a text that a person must still be able to read.
import { isSecretAssignment } from './values.ts';

/** In each, the first group stays and the rest of the match goes. */
const places = [
  /(:\/\/[^\s/:@]*:)[^\s/]+(?=@)/g,
  /(:\/\/)[\w-]{20,}(?=@)/g,
  /(\b(?:Bearer|Authorization: *(?:Basic|Token)) +)[\w.~+/=-]{8,}/gi,
  /(\b[Cc]ookie: *)[^"'\n]+/g,
  /(\s(?:-u|--user)[ =]["']?[^\s:]+:(?!\d+\s|\$))[^\s"']+/g,
  // A short flag means a password only to some programs.
  /(\b(?:mysql|mariadb)[^\n;&|]{0,300}? -p)(?:"[^"]*"|'[^']*'|\S+)/g,
  /(\b(?:(?:login|sshpass|mongo\w*)\b[^\n;&|]{0,300}? -p|redis-cli\b[^\n;&|]{0,300}? -a) *)(?:"[^"]*"|'[^']*'|\S+)/g,
];
// As in `NAME=value`, `"name": "value"`, `X-Api-Key: value` and `--name value`.
const keys = /(?<![\w.-])(?:([\w.-]+)(?:=|["']: *)|(\w+-[\w-]+): +|(--[\w-]+) +(?!-))/g;
const firstWord = /^(?:"[^"]*"?|'[^']*'?|[^\s"'&;|]+)/;
// A value is judged by its start, since it may hold more keys, and each of those has the rest as its value.
const judgedCharacters = 200;

export function maskCredentials(given: string): string {
  // Each place has one of these, and most texts have none.
  if (!/[:=]|--\S+ +[^-]| -[ap]|bearer/i.test(given)) return given;
  const text = places.reduce((masked, place) => masked.replace(place, '$1***'), given);
  let [masked, end] = ['', 0];
  for (const { 0: lead, 1: name, 2: header, 3: flag, index } of text.matchAll(keys)) {
    const start = index + lead.length;
    const readWord = (length: number): string => firstWord.exec(text.slice(start, start + length))?.[0] ?? '';
    const value = readWord(judgedCharacters).replace(/^["']|["']$/g, '');
    if (index < end || value.startsWith('[masked') || !isSecretAssignment({ key: name ?? header ?? flag ?? '', value }))
      continue;
    masked += `${text.slice(end, start)}***`;
    end = start + readWord(text.length).length;
  }
  return masked + text.slice(end);
}
