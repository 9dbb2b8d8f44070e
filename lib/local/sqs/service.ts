import * as z from 'zod';
import type { Input, Service } from '../aws/endpoint.ts';
import { AwsError, unsupported } from '../aws/errors.ts';
import { arn } from '../aws/names.ts';
import type { Storage } from '../storage.ts';
import {
  changeMessageVisibility,
  deleteMessage,
  getQueueAttributes,
  parse,
  receiveMessage,
  sendMessage,
} from './actions.ts';
import { type Content, contentBytes, MAX_MESSAGE_BYTES } from './message.ts';
import type { Queue } from './queue.ts';

type Action = (queue: Queue, input: Input, signal: { readonly aborted: boolean }) => object;

const MAX_BATCH_ENTRIES = 10;
const entriesSchema = z.array(z.looseObject({ Id: z.string() })).default([]);

function readEntries(input: Input): z.output<typeof entriesSchema> {
  const entries = parse(entriesSchema, input.Entries);
  if (entries.length === 0) throw new AwsError('EmptyBatchRequest', 'The batch has no entries');
  if (entries.length > MAX_BATCH_ENTRIES) {
    throw new AwsError(
      'TooManyEntriesInBatchRequest',
      `A batch may have at most ${MAX_BATCH_ENTRIES} entries`,
    );
  }
  if (!entries.every(({ Id }) => /^[\w-]{1,80}$/.test(Id))) {
    throw new AwsError('InvalidBatchEntryId', 'An entry id must be 1 to 80 letters, digits, - or _');
  }
  if (new Set(entries.map(({ Id }) => Id)).size < entries.length) {
    throw new AwsError('BatchEntryIdsNotDistinct', 'Two entries have the same id');
  }
  const bytes = entries.reduce((sum, { MessageBody = '', MessageAttributes = {} }) => {
    return sum + contentBytes({ body: MessageBody, attributes: MessageAttributes } as Content);
  }, 0);
  if (bytes > MAX_MESSAGE_BYTES) {
    throw new AwsError('BatchRequestTooLong', `A batch may take at most ${MAX_MESSAGE_BYTES} bytes`);
  }
  return entries;
}

/** The batch form of an action: each entry succeeds or fails alone. */
function batched(action: (queue: Queue, input: Input) => object): Action {
  return (queue, input) => {
    const result = { Successful: [] as object[], Failed: [] as object[] };
    for (const entry of readEntries(input)) {
      try {
        result.Successful.push({ Id: entry.Id, ...action(queue, entry) });
      } catch (error) {
        if (!(error instanceof AwsError)) throw error;
        result.Failed.push({ Id: entry.Id, Code: error.code, Message: error.message, SenderFault: true });
      }
    }
    return result;
  };
}

const ACTIONS = new Map<string, Action>([
  ['SendMessage', sendMessage],
  ['SendMessageBatch', batched(sendMessage)],
  ['ReceiveMessage', receiveMessage],
  ['DeleteMessage', deleteMessage],
  ['DeleteMessageBatch', batched(deleteMessage)],
  ['ChangeMessageVisibility', changeMessageVisibility],
  ['ChangeMessageVisibilityBatch', batched(changeMessageVisibility)],
  ['GetQueueAttributes', getQueueAttributes],
]);

export function queueName(input: Input): string {
  return String(input.QueueUrl).replace(/.*\//, '');
}

export function sqsService(storage: Storage, queues: Map<string, Queue>): Service {
  return {
    // IAM has no batch actions for SQS: the single action covers its batch form.
    permission: (action, input) => ({
      action: `sqs:${action.replace(/Batch$/, '')}`,
      resources: [arn('sqs', queueName(input))],
    }),
    async call(action, input, signal) {
      const run = ACTIONS.get(action);
      if (!run) throw unsupported(action);
      const queue = queues.get(queueName(input));
      if (!queue) throw new AwsError('QueueDoesNotExist', 'There is no such queue');
      const reply = await run(queue, input, signal);
      await storage.written();
      return reply;
    },
  };
}
