import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { describeIssues } from '../../core/input.ts';
import type { Input } from '../aws/endpoint.ts';
import { AwsError } from '../aws/errors.ts';
import { attributesDigest, bodyDigest, checkContent, invalidParameter } from './message.ts';
import type { NewMessage, Queue } from './queue.ts';

const LONG_POLL_STEP_MS = 20;

const tokenSchema = z
  .string()
  .regex(/^[!-~]{1,128}$/, 'must be 1 to 128 ASCII letters, digits or punctuation');
const visibilitySchema = z.int().min(0).max(43_200);
const namesSchema = z.array(z.string()).default([]);
const receiptSchema = z.object({ ReceiptHandle: z.string() });
const changeSchema = receiptSchema.extend({ VisibilityTimeout: visibilitySchema });
const sendSchema = z.object({
  MessageBody: z.string(),
  MessageAttributes: z
    .record(
      z.string(),
      z.object({
        DataType: z.string(),
        StringValue: z.string().optional(),
        BinaryValue: z.string().optional(),
      }),
    )
    .default({}),
  MessageGroupId: tokenSchema.optional(),
  MessageDeduplicationId: tokenSchema.optional(),
  DelaySeconds: z.int().min(0).max(900).optional(),
});
const receiveSchema = z.object({
  MaxNumberOfMessages: z.int().min(1).max(10).default(1),
  VisibilityTimeout: visibilitySchema.optional(),
  WaitTimeSeconds: z.int().min(0).max(20).default(0),
  AttributeNames: namesSchema,
  MessageSystemAttributeNames: namesSchema,
  MessageAttributeNames: namesSchema,
});

export function parse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw invalidParameter(describeIssues(parsed.error));
  return parsed.data;
}

/** The entries that `names` asks for: by name, by `prefix.*`, or `All`. */
function requested<Value>(values: Record<string, Value>, names: string[]): Record<string, Value> {
  const wanted = (key: string): boolean =>
    names.some(
      (name) => name === 'All' || name === key || (name.endsWith('.*') && key.startsWith(name.slice(0, -2))),
    );
  return Object.fromEntries(Object.entries(values).filter(([key]) => wanted(key)));
}

function readMessage({ definition }: Queue, input: Input): NewMessage {
  const fields = parse(sendSchema, input);
  const message: NewMessage = {
    body: fields.MessageBody,
    attributes: fields.MessageAttributes,
    group: fields.MessageGroupId,
    deduplicationId: fields.MessageDeduplicationId,
    delaySeconds: fields.DelaySeconds,
  };
  checkContent(message, definition.maxMessageBytes);
  if (!definition.fifo) {
    if (message.deduplicationId) throw invalidParameter('MessageDeduplicationId is for FIFO queues only');
    return message;
  }
  if (!message.group) throw new AwsError('MissingParameter', 'A FIFO queue needs a MessageGroupId');
  if (message.delaySeconds) throw invalidParameter('A FIFO queue takes no DelaySeconds for one message');
  if (!message.deduplicationId && !definition.deduplicatesByContent) {
    throw invalidParameter('This queue needs a MessageDeduplicationId');
  }
  message.deduplicationId ??= createHash('sha256').update(message.body).digest('hex');
  return message;
}

export function sendMessage(queue: Queue, input: Input): object {
  const message = readMessage(queue, input);
  const { id, sequence } = queue.send(message);
  return {
    MessageId: id,
    MD5OfMessageBody: bodyDigest(message.body),
    MD5OfMessageAttributes: attributesDigest(message.attributes),
    SequenceNumber: queue.definition.fifo ? String(sequence) : undefined,
  };
}

export async function receiveMessage(
  queue: Queue,
  input: Input,
  signal: { readonly aborted: boolean },
): Promise<object> {
  const fields = parse(receiveSchema, input);
  const options = { count: fields.MaxNumberOfMessages, visibilitySeconds: fields.VisibilityTimeout };
  const deadline = performance.now() + fields.WaitTimeSeconds * 1000;
  let messages = queue.receive(options);
  while (messages.length === 0 && performance.now() < deadline) {
    await sleep(LONG_POLL_STEP_MS);
    if (signal.aborted) break;
    messages = queue.receive(options);
  }
  if (messages.length === 0) return {};
  const systemNames = [...fields.AttributeNames, ...fields.MessageSystemAttributeNames];
  return {
    Messages: messages.map((message) => {
      const attributes = requested(message.attributes, fields.MessageAttributeNames);
      const digest = attributesDigest(attributes);
      return {
        MessageId: message.id,
        ReceiptHandle: message.receipt,
        Body: message.body,
        MD5OfBody: bodyDigest(message.body),
        Attributes: requested(message.systemAttributes, systemNames),
        ...(digest && { MessageAttributes: attributes, MD5OfMessageAttributes: digest }),
      };
    }),
  };
}

function checkReceipt(receipt: string): string {
  if (/^\d+:\d+:[\w-]+$/.test(receipt)) return receipt;
  throw new AwsError('ReceiptHandleIsInvalid', 'This is not a receipt handle');
}

export function deleteMessage(queue: Queue, input: Input): object {
  queue.delete(checkReceipt(parse(receiptSchema, input).ReceiptHandle));
  return {};
}

export function changeMessageVisibility(queue: Queue, input: Input): object {
  const { ReceiptHandle, VisibilityTimeout } = parse(changeSchema, input);
  if (queue.changeVisibility(checkReceipt(ReceiptHandle), VisibilityTimeout)) return {};
  throw new AwsError('MessageNotInflight', 'The message is not in flight under this receipt handle');
}

export function getQueueAttributes(queue: Pick<Queue, 'counts' | 'definition'>, input: Input): object {
  const { visible, inFlight, delayed } = queue.counts();
  const attributes = {
    ApproximateNumberOfMessages: String(visible),
    ApproximateNumberOfMessagesNotVisible: String(inFlight),
    ApproximateNumberOfMessagesDelayed: String(delayed),
    QueueArn: queue.definition.arn,
    VisibilityTimeout: String(queue.definition.visibilitySeconds),
  };
  return { Attributes: requested(attributes, parse(namesSchema, input.AttributeNames)) };
}
