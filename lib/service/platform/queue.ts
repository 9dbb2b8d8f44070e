import {
  ChangeMessageVisibilityBatchCommand,
  ChangeMessageVisibilityCommand,
  DeleteMessageBatchCommand,
  GetQueueAttributesCommand,
  type MessageAttributeValue,
  ReceiveMessageCommand,
  SendMessageBatchCommand,
  type SendMessageBatchRequestEntry,
} from '@aws-sdk/client-sqs';
import { confirmAssumptions } from './assumptions.ts';
import type { AwsClients } from './aws.ts';
import { pack, settleAll } from './batching.ts';
import { retry } from './retry.ts';

export interface Outgoing {
  body: string;
  /** For a FIFO queue. */
  fifo?: { group: string; deduplicationId: string } | undefined;
  delaySeconds?: number;
  /** Why a dead letter is one. */
  reason?: string;
}

export interface Incoming {
  id: string;
  receipt: string;
  body: string;
  sentAt: number;
  /** For a dead letter, the group that it had in its own queue. */
  group: string | undefined;
  /** Absent from a dead letter that SQS moved by itself. */
  reason: string | undefined;
}

const MAX_MESSAGES_PER_CALL = 10;
/** A little under SQS's 1 MiB, to leave room for attributes. */
const MAX_BYTES_PER_SEND = 1_030_000;

const textAttribute = (StringValue: string): MessageAttributeValue => ({ DataType: 'String', StringValue });

function toEntry(
  { body, fifo, delaySeconds, reason }: Outgoing,
  index: number,
): SendMessageBatchRequestEntry {
  const entry = {
    Id: String(index),
    MessageBody: body,
    MessageGroupId: fifo?.group,
    MessageDeduplicationId: fifo?.deduplicationId,
    DelaySeconds: delaySeconds,
  };
  if (reason === undefined) return entry;
  // A FIFO queue shows only the head of a group, so each dead letter gets a group of its own and can be listed.
  return {
    ...entry,
    MessageGroupId: fifo?.deduplicationId,
    MessageAttributes: { reason: textAttribute(reason), ...(fifo && { group: textAttribute(fifo.group) }) },
  };
}

function receiptBatches(receipts: readonly string[]): { Id: string; ReceiptHandle: string }[][] {
  return pack(
    receipts.map((ReceiptHandle, index) => ({ Id: String(index), ReceiptHandle })),
    MAX_MESSAGES_PER_CALL,
  );
}

export class Queue {
  readonly #client: AwsClients['sqs'];
  readonly #url: string;

  constructor(client: AwsClients['sqs'], url: string) {
    this.#client = client;
    this.#url = url;
  }

  /** Throws unless every message was taken. Some may have been. */
  async send(messages: readonly Outgoing[]): Promise<void> {
    await confirmAssumptions();
    const sendBatch = (batch: Outgoing[]): Promise<true> => {
      let Entries = batch.map(toEntry);
      return retry('sending messages', async () => {
        // A batch send succeeds even when some of its entries fail.
        const { Failed = [] } = await this.#client.send(
          new SendMessageBatchCommand({ QueueUrl: this.#url, Entries }),
        );
        const refused = Failed.find(({ SenderFault }) => SenderFault);
        if (refused) throw new Error(`The queue refused a message: ${refused.Code}`);
        Entries = Entries.filter((entry) => Failed.some(({ Id }) => Id === entry.Id));
        return Entries.length === 0 || undefined;
      });
    };
    const batches = pack(messages, MAX_MESSAGES_PER_CALL, MAX_BYTES_PER_SEND, ({ body }) =>
      Buffer.byteLength(body),
    );
    await settleAll(batches.map(sendBatch));
  }

  async showAgainIn(ReceiptHandle: string, VisibilityTimeout: number): Promise<void> {
    await this.#client.send(
      new ChangeMessageVisibilityCommand({ QueueUrl: this.#url, ReceiptHandle, VisibilityTimeout }),
    );
  }

  /** Takes up to ten messages, and hides them for `seconds`. */
  async receive(seconds: number): Promise<Incoming[]> {
    const { Messages = [] } = await this.#client.send(
      new ReceiveMessageCommand({
        QueueUrl: this.#url,
        MaxNumberOfMessages: MAX_MESSAGES_PER_CALL,
        VisibilityTimeout: seconds,
        // Without a wait, SQS asks only some of its servers and may find nothing in a queue that is not empty.
        WaitTimeSeconds: 1,
        MessageAttributeNames: ['reason', 'group'],
        MessageSystemAttributeNames: ['SentTimestamp', 'MessageGroupId'],
      }),
    );
    const isFifo = this.#url.endsWith('.fifo');
    return Messages.map(
      ({ MessageId = '', ReceiptHandle = '', Body = '', Attributes, MessageAttributes }) => ({
        id: MessageId,
        receipt: ReceiptHandle,
        body: Body,
        sentAt: Number(Attributes?.SentTimestamp),
        group: isFifo ? (MessageAttributes?.group?.StringValue ?? Attributes?.MessageGroupId) : undefined,
        reason: MessageAttributes?.reason?.StringValue,
      }),
    );
  }

  /** Throws unless every message was deleted. Some may have been. */
  async delete(receipts: readonly string[]): Promise<void> {
    await settleAll(
      receiptBatches(receipts).map(async (Entries) => {
        const { Failed = [] } = await this.#client.send(
          new DeleteMessageBatchCommand({ QueueUrl: this.#url, Entries }),
        );
        if (Failed[0]) throw new Error(`The queue did not delete a message: ${Failed[0].Code}`);
      }),
    );
  }

  /** Shows hidden messages again. One that this fails for shows by itself when its time is up. */
  async release(receipts: readonly string[]): Promise<void> {
    await settleAll(
      receiptBatches(receipts).map((batch) => {
        const Entries = batch.map((entry) => ({ ...entry, VisibilityTimeout: 0 }));
        return this.#client.send(new ChangeMessageVisibilityBatchCommand({ QueueUrl: this.#url, Entries }));
      }),
    );
  }

  /** Messages waiting or being worked on. Those held back by a delay are not counted. */
  async depth(): Promise<number> {
    const { Attributes } = await this.#client.send(
      new GetQueueAttributesCommand({
        QueueUrl: this.#url,
        AttributeNames: ['ApproximateNumberOfMessages', 'ApproximateNumberOfMessagesNotVisible'],
      }),
    );
    return (
      Number(Attributes?.ApproximateNumberOfMessages) +
      Number(Attributes?.ApproximateNumberOfMessagesNotVisible)
    );
  }
}
