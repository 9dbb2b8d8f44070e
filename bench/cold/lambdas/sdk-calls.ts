// The least that any of our functions could do: one call with each SDK client.
import { GetItemCommand } from '@aws-sdk/client-dynamodb';
import { GetQueueAttributesCommand } from '@aws-sdk/client-sqs';
import { createAwsClients } from '../../../lib/service/platform/aws.ts';
import { readEnvironment } from '../../../lib/service/platform/environment.ts';

const { dynamodb, sqs } = createAwsClients();

export async function handler(): Promise<object> {
  const Key = { pk: { S: 'none' }, sk: { S: 'none' } };
  await dynamodb.send(new GetItemCommand({ TableName: readEnvironment('table'), Key }));
  await sqs.send(new GetQueueAttributesCommand({ QueueUrl: readEnvironment('outcomesQueue') }));
  return {};
}
