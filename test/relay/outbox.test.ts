import { expect, test } from 'vitest';
import { createRelaySandbox, limits } from './support/relay.ts';

test('items are listed oldest first, with what it takes to forward them', async () => {
  const { sandbox, send, outbox } = await createRelaySandbox();
  sandbox.write('shot.png', '');
  expect(await send('first', ['--image', 'shot.png'])).toMatchObject({ imageDelivery: 'paths' });
  await send('second');
  const { id, token } = await outbox('claim');
  expect(await outbox('list')).toMatchObject([
    { id, status: 'claimed', threadId: 'session-1', images: [sandbox.path('shot.png')] },
    { id: 'msg-2', status: 'pending', envelope: expect.stringContaining('\nsecond\n') },
  ]);
  await outbox('sent', id, '--token', token);
  expect(await outbox('list')).toMatchObject([{ id: 'msg-2' }]);
  expect(await outbox('list', '--all')).toMatchObject([{ status: 'sent' }, { status: 'pending' }]);
});

test('of ten claimers one wins', async () => {
  const { send, outbox } = await createRelaySandbox();
  await send('one');
  const claims = await Promise.all(Array.from({ length: 10 }, () => outbox('claim')));
  expect(claims.filter((claim) => claim !== null)).toMatchObject([{ id: 'msg-1' }]);
});

test('only the current claim resolves an item, and only one way', async () => {
  const { send, outbox, status, json } = await createRelaySandbox();
  await send('one');
  expect((await outbox('sent', 'msg-1', '--token', 'guess')).error).toContain('not the current claim');
  expect((await outbox('sent', 'msg-9', '--token', 'guess')).error).toContain('unknown message');
  const { token } = await outbox('claim', 'msg-1');
  expect((await json(['relay', 'retry', 'msg-1'])).error).toContain('being delivered');
  const failed = await outbox('failed', 'msg-1', '--token', token, '--reason', 'no tool');
  expect(failed).toMatchObject({ status: 'failed', reason: 'no tool' });
  expect(await outbox('failed', 'msg-1', '--token', token)).toEqual(failed);
  expect((await outbox('sent', 'msg-1', '--token', token)).error).toContain('cannot become sent');
  expect(await status()).toMatchObject({ delivered: false, pending: false });

  await json(['relay', 'retry', 'msg-1']);
  await outbox('sent', 'msg-1', '--token', (await outbox('claim')).token);
  expect(await status()).toMatchObject({ delivered: true, pending: false });
  expect((await json(['relay', 'retry', 'msg-1'])).error).toContain('has been delivered');
});

test('a claim that is not resolved in time lapses, and its token with it', async () => {
  const { send, outbox, json } = await createRelaySandbox();
  await send('one');
  const stale = await outbox('claim');
  const fresh = await json(['outbox', 'claim', 'msg-1'], limits('claimMs=0'));
  expect((await outbox('sent', 'msg-1', '--token', stale.token)).error).toContain('not the current claim');
  expect(await outbox('sent', 'msg-1', '--token', fresh.token)).toMatchObject({ status: 'sent' });
});
