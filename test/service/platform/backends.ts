import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { CreateTableCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { CreateQueueCommand, SQSClient } from '@aws-sdk/client-sqs';
import { startRuntime } from '../../../lib/local/runtime.ts';

const clientsOf = (config) => ({ dynamodb: new DynamoDBClient(config), sqs: new SQSClient(config) });

/** Nothing consumes the runtime's dead-letter queues, so they serve as a plain FIFO and a plain standard queue. */
export async function startEmbedded() {
  const { aws, stop } = await startRuntime();
  const { table, outcomesDeadLetters: fifo, evidenceDeadLetters: standard } = aws;
  return { clients: clientsOf(aws), table, fifo, standard, stop };
}

/** `LEVELMATCH_MOTO` is the path of `moto_server`. Its table and queues are made as the template describes them. */
export async function startMoto() {
  const server = spawn(process.env.LEVELMATCH_MOTO, ['--host', '127.0.0.1', '--port', '0'], {
    env: { AWS_EC2_METADATA_DISABLED: 'true' },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const stop = () => server.kill();
  process.once('exit', stop);
  const endpoint = await new Promise((resolve, reject) => {
    server.on('error', reject).on('exit', () => reject(new Error('moto_server ended before it listened')));
    createInterface(server.stderr).on('line', (line) => {
      const [address] = /http:\/\/127\.0\.0\.1:\d+/.exec(line) ?? [];
      if (address) resolve(address);
    });
  });
  const credentials = { accessKeyId: 'test', secretAccessKey: 'test' };
  const clients = clientsOf({ endpoint, region: 'us-east-1', credentials });

  const { Resources } = JSON.parse(
    readFileSync(new URL('../../../dist/template.json', import.meta.url), 'utf8'),
  );
  const { KeySchema, AttributeDefinitions, GlobalSecondaryIndexes, BillingMode } =
    Resources.LevelmatchTable.Properties;
  const shape = { KeySchema, AttributeDefinitions, GlobalSecondaryIndexes, BillingMode };
  await clients.dynamodb.send(new CreateTableCommand({ TableName: 'table', ...shape }));
  const createQueue = async (QueueName, { Properties }) => {
    const Attributes = Object.fromEntries(
      Object.entries(Properties).map(([name, value]) => [name, String(value)]),
    );
    return (await clients.sqs.send(new CreateQueueCommand({ QueueName, Attributes }))).QueueUrl;
  };
  const fifo = await createQueue('queue.fifo', Resources.LevelmatchOutcomesDeadLetters);
  const standard = await createQueue('queue', Resources.LevelmatchEvidenceDeadLetters);
  return { clients, table: 'table', fifo, standard, stop };
}
