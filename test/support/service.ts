import { ReceiveMessageCommand, SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { afterAll, beforeAll } from 'vitest';
import { startRuntime } from '../../lib/local/runtime.ts';
import { callerFor } from './caller.ts';

export { callerFor };

/** One in-memory runtime for a test file. Each test makes a game of its own in it. */
export function useService(options = {}) {
  let games = 0;
  const service = {
    runtime: undefined,
    async newGame(settings = {}, levels = []) {
      const game = callerFor(service.runtime, `game-${++games}`, service.runtime.adminKey);
      await game.put(settings);
      for (let start = 0; start < levels.length; start += 500) {
        await game.post('/levels', { levels: levels.slice(start, start + 500) });
      }
      return game;
    },
    /** As a trusted back end would. */
    async sendToQueue(body, group = 'group') {
      const { aws } = service.runtime;
      const MessageBody = typeof body === 'string' ? body : JSON.stringify(body);
      await new SQSClient(aws).send(
        new SendMessageCommand({ QueueUrl: aws.outcomesQueue, MessageBody, MessageGroupId: group }),
      );
    },
    async takeDeadLetters() {
      const { aws } = service.runtime;
      const { Messages = [] } = await new SQSClient(aws).send(
        new ReceiveMessageCommand({
          QueueUrl: aws.outcomesDeadLetters,
          MaxNumberOfMessages: 10,
          MessageAttributeNames: ['All'],
        }),
      );
      return Messages.map(({ Body, MessageAttributes }) => ({
        body: Body,
        reason: MessageAttributes?.reason.StringValue,
      }));
    },
  };
  beforeAll(async () => {
    // Where the counts lag, only the runtime can tell at once that the queues are empty.
    service.runtime = { ...(await startRuntime({ log() {}, ...options })), lags: options.worstCase > 0 };
  });
  afterAll(() => service.runtime?.stop());
  return service;
}
