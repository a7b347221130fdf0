// Which files hold secrets. Whether git tracks one is for the caller to ask.
import { readFileSync, type Stats, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { unlessUnreadable } from '../system/files.ts';
import { KiB } from '../system/limits.ts';
import { homeDirectory } from '../system/paths.ts';
import { holdsCredentials } from './values.ts';

/** Matches a path that ends in one of these lower-case names, in any case. The `i` flag would be slow to compile. */
function endingIn(...names: RegExp[]): Pick<RegExp, 'test'> {
  const pattern = new RegExp(`(?:^|/)(?:${names.map(({ source }) => source).join('|')})$`);
  return { test: (path) => pattern.test(path.toLowerCase()) };
}

const loginFiles = endingIn(
  /[._]netrc|\.git-credentials|\.pgpass|\.my(?:login)?\.cnf|\.pypirc|\.vault-token|\.s3cfg|\.htpasswd/,
  /\.ssh\/(?!config|known_hosts|authorized_keys|allowed_signers|rc$)[^/]+(?<!\.pub)/,
  /id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]+)?(?:\.bak|\.old)?|ssh_host_\w+_key/,
  /\.(?:aws|cargo|gem|config\/git)\/credentials(?:\.toml)?|\.aws\/(?:sso|cli)\/cache\/[^/]+/,
  /\.docker\/config\.json|\.kube\/config|\.config\/gh\/hosts\.yml|\.terraform\.d\/credentials\.tfrc\.json/,
  /gcloud\/(?:application_default_credentials\.json|(?:credentials|access_tokens)\.db|legacy_credentials\/.+)/,
  /\.azure\/(?:accesstokens|msal_token_cache)\.\w+|\.gnupg\/(?:private-keys-v1\.d\/.+|secring\.gpg)|age\/keys\.txt/,
  /\.(?:codex|composer|local\/share\/opencode)\/auth\.json|\.gemini\/oauth_creds\.json/,
);
const projectFiles = endingIn(
  /\.env(?!rc|ironment|oy)[^/]*|[^/]+(?<!process|meta)\.env|\.dev\.vars(?:\.[^/]+)?|\.secrets/,
  /\.?credentials\.json|client_secret[^/]*\.json|service[_-]?account(?:[_-]?key)?\.json|kubeconfig/,
  /[^/]+\.(?:p12|pfx|jks|ppk|tfstate(?:\.backup)?)|(?!debug\.)[^/]+\.keystore/,
);
const keyFiles = endingIn(/[^/]+\.(?:pem|key|p8)/);
/** Most of these hold only settings, so their text decides. */
const settingsFiles = endingIn(
  /\.envrc[^/]*|\.npmrc|\.yarnrc\.yml|[^/]+\.tfvars(?:\.json)?|auth\.json/,
  /\.?(?:secrets?|credentials)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|txt|properties)|credentials/,
  /[^/]*(?:service[_-]?account|adminsdk|[_-]credentials|[_-]key)[^/]*\.json/,
);
const harmlessEnding =
  /(?:^|[/._-])(?:examples?|samples?|templates?|tmpl|tpl|dist|defaults?|schema)(?:[._-][^/]*)?$|\.(?:d\.ts|md|enc|encrypted|gpg|age|vault|j2)$/i;
const publicKeyName =
  /(?:^|[/._-])(?:pub|public|pubkey|cert|certificate|cacert|ca|chain|fullchain|csr|dhparams?)[._-][^/]*$/i;
// Most files end in one of these, and one short test then spares the long ones.
const sourceEnding = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|php|java|kt|swift|cs|[ch](?:pp)?|md|html|s?css|vue|svg|png|jpg)$/;
const largestFile = 256 * KiB;

/** Whether a file of this name can be secret. It reads nothing, so it suits long lists. */
export function hasSecretName(path: string): boolean {
  if (sourceEnding.test(path) && !path.includes('.env')) return false;
  return [loginFiles, projectFiles, keyFiles, settingsFiles].some((names) => names.test(path));
}

/** Whether the file at this absolute path is secret, or would be if it existed. A `.env` folder is not. */
export function isSecretFile(path: string): boolean {
  return isSecretContent(path, () => readSecretFile(path)) && !inspect(path)?.isDirectory();
}

/** The same for a file that is not on disk. `read` is called only where the name leaves doubt. */
export function isSecretContent(path: string, read: () => string | undefined): boolean {
  if (!hasSecretName(path) || /(?:^|\/)(?:node_modules|site-packages)\//.test(path)) return false;
  if (loginFiles.test(path)) return true;
  if (keyFiles.test(path)) return isPrivateKey(path, read());
  if (harmlessEnding.test(path)) return false;
  if (projectFiles.test(path)) return true;
  if (!settingsFiles.test(path)) return false;
  const text = read();
  return text === undefined ? dirname(path) === homeDirectory() : holdsCredentials(text);
}

/** The text of a regular file, without a BOM. It is empty for one too large to be a list of secrets. */
export function readSecretFile(path: string): string | undefined {
  const stats = inspect(path);
  if (!stats?.isFile()) return undefined;
  if (stats.size > largestFile) return '';
  const bytes = unlessUnreadable(() => readFileSync(path));
  // Windows PowerShell's `>` writes UTF-16.
  return bytes?.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8').replace(/^\uFEFF/, '');
}

/** Certificates, public keys and Keynote's slides have the same endings as private keys. */
function isPrivateKey(path: string, text: string | undefined): boolean {
  if (text?.includes('PRIVATE KEY')) return true;
  return !publicKeyName.test(path) && text !== '' && !/^PK|-----BEGIN /.test(text ?? '');
}

function inspect(path: string): Stats | undefined {
  return unlessUnreadable(() => statSync(path, { throwIfNoEntry: false }));
}
