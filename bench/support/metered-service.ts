import type { SendMessageBatchCommand } from '@aws-sdk/client-sqs';
import type { APIGatewayProxyEventV2, SQSEvent } from 'aws-lambda';
import { createApi } from '../../lib/service/api.ts';
import { createRateLevels, createRatePlayers } from '../../lib/service/consumers.ts';
import type { AwsClients } from '../../lib/service/platform/aws.ts';
import type { QueueHandler } from '../../lib/service/platform/consumer.ts';
import { createServices, type Surroundings } from '../../lib/service/wiring.ts';
import { MemoryTable } from '../../test/support/memory-table.ts';

const BATCH_SIZE = 10;

export interface MeteredService {
  table: MemoryTable;
  /** Calls a route of the one game. */
  call<Reply>(method: string, route: string, body?: object, key?: string): Promise<Reply>;
  /** How many have been sent to either queue. */
  messages(): number;
  /** Runs both consumers until the queues are empty. */
  drain(): Promise<void>;
  /** Replaces the `api` with one that has nothing cached. */
  coldStart(): void;
}

async function consume(queue: string[], handler: QueueHandler): Promise<void> {
  while (queue.length > 0) {
    const Records = queue
      .splice(0, BATCH_SIZE)
      .map((body) => ({ body, attributes: { ApproximateReceiveCount: '1' } }));
    const { batchItemFailures } = await handler({ Records } as SQSEvent, {
      getRemainingTimeInMillis: () => 60_000,
    });
    if (batchItemFailures.length > 0) throw new Error('A consumer failed');
  }
}

/** The three real handlers in one process, on a table in memory that counts units. */
export function createMeteredService(table: MemoryTable = new MemoryTable()): MeteredService {
  const [outcomes, evidence]: [string[], string[]] = [[], []];
  let messages = 0;
  const send = async ({ input }: SendMessageBatchCommand): Promise<object> => {
    const queue =
      input.QueueUrl === 'outcomesQueue' ? outcomes : input.QueueUrl === 'evidenceQueue' && evidence;
    if (!queue) throw new Error(`A message went to ${input.QueueUrl}`);
    messages += input.Entries?.length ?? 0;
    queue.push(...(input.Entries ?? []).map(({ MessageBody }) => String(MessageBody)));
    return {};
  };
  const surroundings: Surroundings = {
    clients: { dynamodb: table, sqs: { send } } as unknown as AwsClients,
    setting: (name) => name,
    telemetry: { logger: console, count() {} },
  };
  const newApi = (): ReturnType<typeof createApi> =>
    createApi(createServices(surroundings, async () => 'admin'));
  const ratePlayers = createRatePlayers(createServices(surroundings));
  const rateLevels = createRateLevels(createServices(surroundings));
  let api = newApi();

  return {
    table,
    messages: () => messages,
    async call(method, route, body, key = 'admin') {
      const [path, rawQueryString] = route.split('?');
      const { statusCode = 0, body: reply = 'null' } = await api({
        routeKey: `${method} /v1/games/{game}${path}`,
        pathParameters: { game: 'bench' },
        headers: { authorization: `Bearer ${key}` },
        requestContext: { http: { method } },
        rawQueryString,
        body: JSON.stringify(body),
      } as unknown as APIGatewayProxyEventV2);
      if (statusCode >= 300) throw new Error(reply);
      return JSON.parse(reply);
    },
    async drain() {
      // Grades go round once more.
      while (outcomes.length + evidence.length > 0) {
        await consume(outcomes, ratePlayers);
        await consume(evidence, rateLevels);
      }
    },
    coldStart() {
      api = newApi();
    },
  };
}
