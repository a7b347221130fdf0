import { expect, test } from 'vitest';
import { isSecretContent } from '../../../src/secrets/secret-files.ts';
import { privateKey, token } from '../../support/secrets.ts';

const words = (text) => text.trim().split(/\s+/);

test.for(
  words(`.env .env.local apps/web/.env.production .ENV .env-prod prod.env .dev.vars id_rsa deploy/id_ed25519_work
    server.key tls/privkey.pem config/master.key store.p12 credentials.json terraform.tfstate /h/.ssh/work
    /h/.aws/credentials /h/.netrc /h/.git-credentials /h/.docker/config.json /h/.kube/config /h/.codex/auth.json
    /h/.claude/.credentials.json /h/.config/gh/hosts.yml /h/.config/gcloud/application_default_credentials.json`),
)('%s is secret by its name', (path) => {
  expect(isSecretContent(path, () => undefined)).toBe(true);
});

test.for(
  words(`.env.example .env.sample .env.local.example .env.template example.env .env.d.ts .env.enc env.ts src/env.js
    process.env import.meta.env .env/bin/activate id_rsa.pub /h/.ssh/config /h/.ssh/known_hosts /h/.ssh/work.pub
    /h/.aws/config cert.pem public.pem fullchain.pem credentials.example.json src/secrets.ts docs/credentials.md
    debug.keystore node_modules/a/test/server.key .npmrc .envrc`),
)('%s is not', (path) => {
  expect(isSecretContent(path, () => undefined)).toBe(false);
});

test.for([
  ['server.pem', '-----BEGIN CERTIFICATE-----\nMIIB\n', false],
  ['cert.pem', privateKey, true],
  ['example.com.key', privateKey, true],
  ['talk.key', 'PK\x03\x04', false],
  ['.npmrc', 'save-exact=true\n//registry.example/:_authToken=${NPM_TOKEN}\n', false],
  ['.npmrc', '//registry.example/:_authToken=abc\n', true],
  ['.envrc', 'use flake\nexport PORT=3000\n', false],
  ['.envrc', `export GH=${token}\n`, true],
  ['secrets.yaml', 'password: {{ .Values.password }}\n', false],
  ['secrets.yaml', 'db:\n  password: hunter2\n', true],
  ['prod.tfvars', 'region = "eu-west-1"\n', false],
  ['app-firebase-adminsdk-1.json', JSON.stringify({ private_key: privateKey }), true],
])('the text of %s decides (%#)', ([path, text, isSecret]) => {
  expect(isSecretContent(path, () => text)).toBe(isSecret);
});
