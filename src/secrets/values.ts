// Which of the values in a secret file are secret. Most are not: ports, hosts, paths and switches.
import { type Assignment, listAssignments } from './assignments.ts';
import { findTokens } from './tokens.ts';

export interface Secret {
  /** Its key, or the name of its file if it has none. Safe to show. */
  name: string;
  /** A value, or a part of one that a program may print alone: a line, or a URL's password. */
  value: string;
}

/** A shorter value would turn up in ordinary output by chance. */
export const shortestSecret = 12;

const secretKey =
  /secret|token|passw|passphrase|credential|private|auth(?!ors?(?![a-z]))|key(?![a-z])|salt|(?<![a-z])(?:pass|pwd?|pat)(?![a-z])/i;
// These say something about a secret, and do not hold it.
const describingKey =
  /(?:name|path|file|dir|host|domain|issuer|audience|provider|type|method|header|prefix|email|user|region|scopes?|algorithm|ttl|[_.-]id|[_.-]in)$/i;
const digestKey = /(?<![a-z])(?:sha\d*|commit|revision|version|digest|checksum)$/i;
const reference = /^(?:\$\{.*\}|\$[A-Z_]+|\$\(.*\)|\{\{.*\}\}|<.*>|ENC\[.*|true|false|)$/s;
const path = /^(?:\.{1,2}|~|\/[A-Za-z][a-z]{1,9})\/[\w ./-]*$/;
const url = /^[a-z][\w+.:-]*:\/\/(?:[^\s/:@]*:(?<password>\S+)@)?[^\s/?]*(?<rest>[/?]\S*|)$/i;

/** Lists the secret values in the text of a secret file. */
export function listSecrets(fileName: string, text: string): Secret[] {
  // A private key, or a file that holds just a token, has lines with no key.
  const bareLines = (text.match(/^(?:[A-Za-z\d+/._-]+={0,2}(?<![A-Z_]{8}=)|\w+:\/\/\S+)$/gm) ?? []).map((value) => ({
    key: '',
    value,
  }));
  return [...listAssignments(text), ...bareLines].filter(isSecretAssignment).flatMap(({ key, value }) => {
    const name = (key || fileName).replace(/^.*:|[^\w.-]/g, '');
    return listParts(value).map((part) => ({ name, value: part }));
  });
}

/** Whether a settings file, which need not be secret, has a credential of any length. */
export function holdsCredentials(text: string): boolean {
  return findTokens(text).length > 0 || listAssignments(text).some(isSecretAssignment);
}

export function isSecretAssignment({ key, value }: Assignment): boolean {
  if (reference.test(value) || path.test(value)) return false;
  const { password, rest } = url.exec(value)?.groups ?? {};
  if (rest !== undefined)
    return (
      (password !== undefined && !reference.test(password)) ||
      looksRandom(rest) ||
      /[?&;](?:password|token|key|secret)=/i.test(rest)
    );
  if (secretKey.test(key) && !describingKey.test(key)) return true;
  if (/(?:password|accountkey|private_key)"?\s*[=:]/i.test(value)) return true;
  return (looksRandom(value) && !digestKey.test(key)) || findTokens(value).length > 0;
}

/** Whether it has a long run of characters that no words would make. */
function looksRandom(text: string): boolean {
  const runs = text.match(/[A-Za-z\d+/]{20,}/g) ?? [];
  return runs.some(
    (run) => (run.match(/\d[A-Za-z]|[a-z][A-Z]{2}/g)?.length ?? 0) >= 2 && !/\/[a-z]{3,}\d?\/[a-z]{3}/.test(run),
  );
}

function listParts(value: string): string[] {
  const lines = value.split(/\r?\n|\\n/).map((line) => line.trim());
  const parts = [
    value.trim(),
    ...lines.filter((line) => !/^-----.*-----$/.test(line)),
    url.exec(value)?.groups?.password ?? '',
  ];
  return [...new Set(parts)].filter((part) => part.length >= shortestSecret);
}
