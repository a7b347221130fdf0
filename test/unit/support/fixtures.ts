import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const fixtures = join(import.meta.dirname, '../../fixtures');

/** The names of the payloads that were captured from a provider. */
export const listPayloads = (provider) =>
  readdirSync(join(fixtures, provider)).filter((name) => name.endsWith('.json'));

export const readPayload = (provider, name) => JSON.parse(readFileSync(join(fixtures, provider, name), 'utf8'));
