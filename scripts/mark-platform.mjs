// A tarball's executable fits one platform. With these fields in its package.json, npm refuses it on any other.
// They are there only while it is packed, because the source builds everywhere.
import { readFileSync, writeFileSync } from 'node:fs';

const path = new URL('../package.json', import.meta.url);
const isPacking = process.env.npm_lifecycle_event === 'prepack';
const manifest = {
  ...JSON.parse(readFileSync(path, 'utf8')),
  os: isPacking ? [process.platform] : undefined,
  cpu: isPacking ? [process.arch] : undefined,
  libc: isPacking && process.platform === 'linux' ? ['glibc'] : undefined,
};
writeFileSync(path, `${JSON.stringify(manifest, null, 2)}\n`);
