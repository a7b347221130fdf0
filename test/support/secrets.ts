import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSandbox } from './sandbox.ts';

const noise = (length, alphabet = 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7') => alphabet.repeat(10).slice(0, length);

/** Made up, and put together here so that no scanner finds one in this repository. */
export const tokens = {
  'AWS access key': `AK${'IA'}${noise(16, 'Q3ZR7TW2')}`,
  'GitHub token': `gh${'p_'}${noise(36)}`,
  'GitLab token': `gl${'pat-'}${noise(20)}`,
  'Anthropic key': `sk-${'ant'}-api03-${noise(93)}AA`,
  'OpenAI key': `sk-${'proj'}-${noise(120)}`,
  'Google API key': `AI${'za'}${noise(35)}`,
  'Stripe key': `sk_${'live'}_${noise(24)}`,
  'Slack token': `xo${'xb'}-1234567890-1234567890-${noise(24)}`,
  'npm token': `np${'m_'}${noise(36)}`,
  'SendGrid key': `S${'G.'}${noise(22)}.${noise(43)}`,
};
export const token = tokens['GitHub token'];

export const keyLines = [`MIIE${noise(60)}`, `${noise(63)}+`, `${noise(22)}==`];
export const privateKey = [`-----BEGIN ${'PRIVATE'} KEY-----`, ...keyLines, `-----END ${'PRIVATE'} KEY-----`].join(
  '\n',
);

/** The value of `API_KEY` in the sandbox's `.env`. */
export const value = 'correct-horse-battery';
export const maskOf = (name) => `[masked by agenthooks: ${name}]`;

/** A repository with `protect-secrets`, an ignored `.env`, its example and a source file. */
export async function createSecretsSandbox(hooks = {}, providers = ['claude', 'codex']) {
  const sandbox = await createSandbox();
  sandbox.write('.gitignore', '.env\n');
  sandbox.write('.env', `PORT=3000\nAPI_KEY=${value}\n`);
  sandbox.write('.env.example', 'PORT=3000\nAPI_KEY=\n');
  sandbox.write('src/app.js', 'console.log(process.env.PORT); // TODO\n');
  await sandbox.install({ providers, use: ['protect-secrets'], hooks });
  await sandbox.commitAll();
  return sandbox;
}

/** Every byte that we have stored. */
export function readState({ state }) {
  return readdirSync(state, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'))
    .join();
}
