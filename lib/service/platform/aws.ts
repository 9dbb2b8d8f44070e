import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { SQSClient } from '@aws-sdk/client-sqs';

export interface AwsClients {
  dynamodb: Pick<DynamoDBClient, 'send'>;
  sqs: Pick<SQSClient, 'send'>;
}

/** The SDK has no timeouts of its own. Three attempts at these fit inside the shortest function timeout. */
export const CLIENT_OPTIONS = {
  maxAttempts: 3,
  // Otherwise the SDK sorts its middleware again for every call.
  cacheMiddleware: true,
  requestHandler: { connectionTimeout: 2500, requestTimeout: 2500, throwOnRequestTimeout: true },
};

export function createAwsClients(): AwsClients {
  return { dynamodb: new DynamoDBClient(CLIENT_OPTIONS), sqs: new SQSClient(CLIENT_OPTIONS) };
}
