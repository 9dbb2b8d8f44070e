import { expect, it, vi } from 'vitest';
import * as z from 'zod';
import { createQueueHandler } from '../../../lib/service/platform/consumer.ts';
import { toJson } from '../../../lib/service/platform/items.ts';
import { versionSchema } from '../../../lib/service/platform/messages.ts';
import { PLAY_ITEMS } from '../../../lib/service/play/store/items.ts';

const schema = z.object({ type: z.string(), version: versionSchema });

function setUp() {
  const telemetry = { logger: { warn() {} }, count: vi.fn() };
  const inbox = { queue: { showAgainIn: vi.fn() }, deadLetters: { send: vi.fn() }, telemetry };
  const consume = async (records, failing = []) => {
    const Records = records.map(([messageId, receives, body = '{"type":"test","version":1}']) => ({
      messageId,
      receiptHandle: messageId,
      body,
      attributes: { ApproximateReceiveCount: String(receives) },
    }));
    const fail = async (_, deliveries) => {
      for (const delivery of deliveries) {
        if (failing.includes(delivery.record.messageId)) delivery.fail(new Error('throttled'));
      }
    };
    const services = { outcomes: inbox.queue, deadLetters: { outcomes: inbox.deadLetters }, telemetry };
    const { batchItemFailures } = await createQueueHandler(services, 'outcomes', {
      test: { schema, consume: fail },
    })({ Records });
    return batchItemFailures.map(({ itemIdentifier }) => itemIdentifier);
  };
  return { inbox, consume };
}

it('retries only the message that failed, soon, and remembers nothing of it afterwards', async () => {
  const { inbox, consume } = setUp();
  expect(
    await consume(
      [
        ['a', 1],
        ['b', 3],
      ],
      ['b'],
    ),
  ).toEqual(['b']);
  expect(inbox.queue.showAgainIn.mock.calls).toEqual([['b', 4]]);
  expect(await consume([['b', 4]])).toEqual([]);
});

it('dead-letters a message with its last error when its receives run out', async () => {
  const { inbox, consume } = setUp();
  expect(await consume([['a', 10]], ['a'])).toEqual([]);
  expect(inbox.deadLetters.send.mock.calls).toMatchObject([[[{ reason: 'failed 10 times: throttled' }]]]);
  expect(inbox.telemetry.count).toHaveBeenCalledWith({ OutcomesApplied: 0, DeadLetters: 1, Retries: 0 });
});

it('keeps a malformed message when the dead-letter queue cannot take it', async () => {
  const { inbox, consume } = setUp();
  inbox.deadLetters.send.mockRejectedValue(new Error('down'));
  expect(await consume([['a', 1, '{']])).toEqual(['a']);
});

it('retries a message, and refuses an item, from a newer release', async () => {
  const { inbox, consume } = setUp();
  expect(await consume([['a', 1, '{"type":"test","version":99}']])).toEqual(['a']);
  expect(inbox.deadLetters.send).not.toHaveBeenCalled();
  expect(() => PLAY_ITEMS.player.open({ type: 'player', version: 99 })).toThrow('version 99');
});

it('refuses to store NaN', () => {
  expect(() => toJson({ estimate: { rating: Number.NaN } })).toThrow('rating = NaN');
});
