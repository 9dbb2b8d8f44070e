import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { GlueClient } from '@aws-sdk/client-glue';
import { advanceExports, type ExportPlan } from '../lib/service/export/schedule.ts';
import { CLIENT_OPTIONS } from '../lib/service/platform/aws.ts';

const clients = { dynamodb: new DynamoDBClient(CLIENT_OPTIONS), glue: new GlueClient(CLIENT_OPTIONS) };

/** The schedule's rule sends the plan as its event. */
export const handler = (plan: ExportPlan): Promise<void> => advanceExports(clients, plan, Date.now());
