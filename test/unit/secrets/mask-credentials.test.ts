import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskCredentials } from '../../../src/secrets/mask-credentials.ts';

test.each([
  'HUSKY=0 git commit --author me -m "a: b"',
  'docker run -u 1000:1000 -p 80:80 image',
  'mysql -u me -p shop && mkdir -p out',
  'TOKEN=$TOKEN git push git@example.com:a/b.git --no-auth --force',
  'API_KEY=[masked by agenthooks: API_KEY] make',
  "src/a.ts:1:1 no-unused-vars: 'key' is unused",
])('%s stays', (text) => expect(maskCredentials(text)).toBe(text));

test('a credential goes from each of its places, and the words around it stay', async () => {
  const places = fc.constantFrom(
    ...['DB_PASSWORD=§', 'secret="a §"', '--api-key §', '--token=§', '{"token": "§"}', "-H 'X-Api-Key: §'"],
    ...['-u me:x§', 'https://me:§@host', 'https://host/?a=1&token=§', 'Bearer §', "-H 'Cookie: a=§'"],
    ...['mysqldump -u me -p§', "mysql -p'a §'", 'docker login -u me -p §', 'sshpass -p§', 'redis-cli -h host -a §'],
  );
  await fc.assert(
    fc.asyncProperty(places, fc.stringMatching(/^[a-z]\w{9,300}$/), async (place, secret) => {
      const masked = maskCredentials(`run ${place.replace('§', secret)} end`);
      expect(masked).toMatch(/^run .*\*\*\*.* end$/);
      expect(masked).not.toContain(secret.slice(-8));
    }),
    { seed: 1 },
  );
});
