import { expect, test } from 'vitest';
import { createRepository, fixer, lines } from '../../support/git.ts';

test('partly staged files whose flat names would collide or be too long each get their own work back', async () => {
  const repo = await createRepository({ fixer });
  const deep = `${'d'.repeat(200)}/${'é'.repeat(100)}`;
  const names = ['a/b.txt', 'a%2Fb.txt', 'a%252Fb.txt', `${deep}/one/c.txt`, `${deep}/two/c.txt`];
  for (const name of names) await repo.stage(name, lines('bad', 'staged'), lines('bad', name));
  expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  for (const name of names) {
    expect(await repo.show(`HEAD:${name}`)).toBe(lines('good', 'staged'));
    expect(repo.read(name)).toBe(lines('good', name));
  }
});
