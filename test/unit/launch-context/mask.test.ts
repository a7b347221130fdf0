import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskEndpoint } from '../../../src/launch-context/mask.ts';

test.for([
  [['docker', '-e', 'DATABASE=x', 'image'], 'docker -e DATABASE=*** image'],
  [['run', '--no-auth', '--token', 'x', '--PassWord=x', 'file'], 'run --no-auth --token *** --PassWord=*** file'],
  [['run', '-H', 'Cookie: x', '--url=https://a:x@h/p?x'], 'run -H *** --url=https://h/p'],
  [['run', 'postgres://a:x/y@h/db', 'https://h:8080/@scope/p'], 'run postgres://h/db https://h:8080/@scope/p'],
  [['run', '--config', '{"apiKey": "x"}'], 'run --config ***'],
  [['sh', '-c', 'run --secret x --port 1'], "sh -c 'run --secret *** --port 1'"],
  [['sh', '-c', 'mode=a run --secret x'], "sh -c 'mode=a run --secret ***'"],
  ['run --config {"a": 1, "apiKey": "x"} --port 1', 'run --config *** --port 1'],
  ['run --config={"a": 1, "apiKey": "x"}', 'run --config=***'],
])('%j is shown as %s', ([command, masked]) => {
  expect(maskEndpoint({ name: 'any', command })).toEqual({ command: masked });
});

test("a secret flag's value never survives, whatever stands around it", async () => {
  const flag = fc.constantFrom('--token', '--api-key', '--client_secret', '-password', '--OAuth', '--headers');
  const words = fc.array(fc.oneof(fc.string(), flag), { maxLength: 4 });
  const secret = fc.string().map((text) => `S3CRET${text.replaceAll('-', '')}S3CRET`);
  const property = fc.property(words, flag, fc.boolean(), secret, words, (before, name, isJoined, value, after) => {
    const command = ['run', ...before, ...(isJoined ? [`${name}=${value}`] : [name, value]), ...after];
    expect(maskEndpoint({ name: 'any', command }).command).not.toContain('S3CRET');
    expect(maskEndpoint({ name: 'any', command: command.join(' ') }).command).not.toContain('S3CRET');
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});
