// Masks a command line or an address by where its words stand, for when their values are not known.
import { quoteForShell } from '../system/text.ts';
import { maskText } from './mask.ts';

const mask = '***';
const secretName = /token|key|secret|password|auth|header/i;

/** Masks a command that is given as one line or as its words, and returns it as a line. */
export function maskCommand(command: string | readonly string[]): string {
  if (typeof command === 'string') return maskText(maskLine(command));
  const words = command.map((word, index) =>
    isSecretValue(word, command[index - 1]) ? mask : maskText(maskWord(word)),
  );
  return words.map((word) => (/^[\w@%+=:,./*${}-]+$/.test(word) ? word : quoteForShell(word))).join(' ');
}

/** Drops a URL's credentials, query and fragment. It avoids `URL`, which rejects a template such as `${BASE}/mcp`. */
export function maskUrl(url: string): string {
  const [, scheme = '', rest = ''] = /^(.*?:\/\/)?(.*)$/s.exec(url) ?? [];
  // A colon that starts no port starts a password, which may hold any character. Otherwise `@` may be in the path.
  const hasPassword = /^[^/?#:[]*:(?!\d+([/?#]|$))/.test(rest);
  return scheme + rest.replace(hasPassword ? /^.*@/s : /^[^/?#]*@/, '').replace(/[?#].*/s, '');
}

/**
 * Masks a command given as one line. The bounds of its words are lost, so a secret is taken to run up to the next flag.
 */
function maskLine(line: string): string {
  const words = line.trim().split(/\s+/);
  const lastSecretName = words.findLastIndex((word) => secretName.test(word));
  let isInSecret = false;
  return words
    .flatMap((word, index) => {
      if (isSecretValue(word, words[index - 1])) {
        const isFirst = !isInSecret;
        isInSecret = true;
        return isFirst ? mask : [];
      }
      if (isInSecret && !word.startsWith('-')) return [];
      const [, beforeJson] = /^([\w.-]+=|)["']?[{[]/.exec(word) ?? [];
      const masked = beforeJson !== undefined && index <= lastSecretName ? beforeJson + mask : maskWord(word);
      isInSecret = masked.endsWith(mask);
      return masked;
    })
    .join(' ');
}

function isSecretValue(word: string, previous = ''): boolean {
  const isSecretFlag = previous === '-H' || (/^-[^=\s]+$/.test(previous) && secretName.test(previous));
  // A flag is no value: a switch such as --no-auth takes none.
  return isSecretFlag && !/^--[a-z][a-z-]*(=|$)/.test(word);
}

function maskWord(word: string): string {
  const [, name, value = ''] = /^([\w.-]+)=(.*)$/s.exec(word) ?? [];
  // A name in capitals sets a variable, as in `docker run -e NAME=value`.
  if (name) return `${name}=${secretName.test(name) || /^[A-Z_][A-Z\d_]*$/.test(name) ? mask : maskWord(value)}`;
  if (/^\s*[{[]/.test(word) && secretName.test(word)) return mask;
  // A script, as in `sh -c`.
  if (/\s/.test(word)) return maskLine(word);
  return word.includes('://') ? maskUrl(word) : word;
}
