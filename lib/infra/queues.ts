import { Duration, RemovalPolicy } from 'aws-cdk-lib';
import {
  DeduplicationScope,
  FifoThroughputLimit,
  Queue,
  QueueEncryption,
  type QueueProps,
} from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import { MAX_RECEIVES } from '../service/platform/environment.ts';
import { pinLogicalId } from './logical-id.ts';

export interface Queues {
  outcomesQueue: Queue;
  outcomesDeadLetters: Queue;
  evidenceQueue: Queue;
  evidenceDeadLetters: Queue;
}

/** A message is an accepted outcome, so it is kept as long as SQS allows, and outlives the stack. */
const DURABLE: QueueProps = {
  retentionPeriod: Duration.days(14),
  removalPolicy: RemovalPolicy.RETAIN,
  encryption: QueueEncryption.SQS_MANAGED,
  enforceSSL: true,
  // A player's 100 largest outcomes travel as one message.
  maxMessageSizeBytes: 1024 * 1024,
};

/** Without both of the last two settings, the whole queue stops at 300 calls a second. */
const HIGH_THROUGHPUT_FIFO: QueueProps = {
  fifo: true,
  contentBasedDeduplication: true,
  deduplicationScope: DeduplicationScope.MESSAGE_GROUP,
  fifoThroughputLimit: FifoThroughputLimit.PER_MESSAGE_GROUP_ID,
};

export function createQueues(
  scope: Construct,
  logicalIdPrefix: string,
  visibility: { outcomes: Duration; evidence: Duration },
): Queues {
  function createQueue(id: string, props: QueueProps): Queue {
    const queue = new Queue(scope, id, { ...DURABLE, ...props });
    pinLogicalId(queue, logicalIdPrefix + id);
    // Were the policy replaced, deleting the old one would clear the new one from the queue.
    pinLogicalId(queue.node.findChild('Policy'), `${logicalIdPrefix}${id}Policy`);
    return queue;
  }
  const maxReceiveCount = MAX_RECEIVES + 1;
  const outcomesDeadLetters = createQueue('OutcomesDeadLetters', HIGH_THROUGHPUT_FIFO);
  const outcomesQueue = createQueue('OutcomesQueue', {
    ...HIGH_THROUGHPUT_FIFO,
    visibilityTimeout: visibility.outcomes,
    deadLetterQueue: { queue: outcomesDeadLetters, maxReceiveCount },
  });
  const evidenceDeadLetters = createQueue('EvidenceDeadLetters', {});
  const evidenceQueue = createQueue('EvidenceQueue', {
    visibilityTimeout: visibility.evidence,
    deadLetterQueue: { queue: evidenceDeadLetters, maxReceiveCount },
  });
  return { outcomesQueue, outcomesDeadLetters, evidenceQueue, evidenceDeadLetters };
}
