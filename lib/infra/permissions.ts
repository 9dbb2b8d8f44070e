import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import type { IndexLayout } from '../service/platform/layout.ts';

// CDK's own grants add Scan, every index and other calls that most functions never make.

export function writeTable(table: ITable, { deleteItems }: { deleteItems: boolean }): PolicyStatement {
  const actions = ['GetItem', 'BatchGetItem', 'PutItem', 'UpdateItem', 'BatchWriteItem', 'Query'];
  if (deleteItems) actions.push('DeleteItem');
  return new PolicyStatement({
    actions: actions.map((action) => `dynamodb:${action}`),
    resources: [table.tableArn],
  });
}

/** For the migration, which must find games that nothing lists yet. */
export function scanTable(table: ITable): PolicyStatement {
  return new PolicyStatement({ actions: ['dynamodb:Scan'], resources: [table.tableArn] });
}

export function queryIndexes(table: ITable, indexes: IndexLayout[]): PolicyStatement {
  return new PolicyStatement({
    actions: ['dynamodb:Query'],
    resources: indexes.map(({ name }) => `${table.tableArn}/index/${name}`),
  });
}

function onQueues(actions: string[], queues: IQueue[]): PolicyStatement {
  return new PolicyStatement({
    actions: actions.map((action) => `sqs:${action}`),
    resources: queues.map((queue) => queue.queueArn),
  });
}

export function sendTo(...queues: IQueue[]): PolicyStatement {
  return onQueues(['SendMessage'], queues);
}

export function countMessages(...queues: IQueue[]): PolicyStatement {
  return onQueues(['GetQueueAttributes'], queues);
}

export function consume(queue: IQueue): PolicyStatement {
  return onQueues(
    ['ReceiveMessage', 'DeleteMessage', 'ChangeMessageVisibility', 'GetQueueAttributes'],
    [queue],
  );
}

/** Enough to list dead letters and take them out. Nothing here can add one or purge the queue. */
export function takeFrom(...queues: IQueue[]): PolicyStatement {
  return onQueues(['ReceiveMessage', 'DeleteMessage', 'ChangeMessageVisibility'], queues);
}

export function readSecret(secret: ISecret): PolicyStatement {
  return new PolicyStatement({ actions: ['secretsmanager:GetSecretValue'], resources: [secret.secretArn] });
}
