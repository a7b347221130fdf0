import { maskText } from './mask.ts';
import { isSecretAssignment } from './values.ts';

// Shorter than `shortestSecret`, since masking a harmless value in the trace costs little.
const shortestValue = 8;

/** Masks what an error's message may have picked up: tokens, secret variables, and the credentials and query of a URL. */
export function maskTrace(text: string): string {
  const secrets = Object.entries(process.env).flatMap(([name, value = '']) =>
    value.length >= shortestValue && !/^(?:OLD)?PWD$/.test(name) && isSecretAssignment({ key: name, value })
      ? { name, value }
      : [],
  );
  return maskText(text, secrets)
    .replace(/(?<=:\/\/)\S*@/g, '***@')
    .replace(/(:\/\/[^\s?]*\?)\S+/g, '$1***');
}
