// The usual AWS pattern for this job: one call reports an outcome, a queue consumer rates it, another call picks a level.
// It checks no credential and reads no settings, which is in its favour.
import { setTimeout as sleep } from 'node:timers/promises';
import { processPartialResponse, SqsFifoPartialProcessorAsync } from '@aws-lambda-powertools/batch';
import { IdempotencyConfig, makeIdempotent } from '@aws-lambda-powertools/idempotency';
import { DynamoDBPersistenceLayer } from '@aws-lambda-powertools/idempotency/dynamodb';
import {
  ConditionalCheckFailedException,
  type DynamoDBClient,
  GetItemCommand,
  PutItemCommand,
  QueryCommand,
} from '@aws-sdk/client-dynamodb';
import { SendMessageCommand, type SQSClient } from '@aws-sdk/client-sqs';
import { marshall, unmarshall } from '@aws-sdk/util-dynamodb';
import type { Context, SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import { anyOf, type Play } from '../support/population.ts';
import { type Glicko2Rating, rate, UNRATED, winChance } from './textbook.ts';

interface Key {
  pk: string;
  sk: string;
}

interface Rated extends Key, Glicko2Rating {
  /** The count of its outcomes. */
  version: number;
  seen?: string[];
}

export interface Resources {
  dynamodb: DynamoDBClient;
  sqs: SQSClient;
  table: string;
  queue: string;
}

const LEVELS_PARTITION = 'baseline#levels';
const WINDOW = 0.05;
const FIRST_PAUSE_MS = 5;
const LONGEST_PAUSE_MS = 200;

const playerKey = (id: string): Key => ({ pk: `baseline#player#${id}`, sk: 'rating' });
const levelKey = (id: string): Key => ({ pk: LEVELS_PARTITION, sk: id });

export class BaselineService {
  readonly #resources: Resources;
  readonly #idempotency = new IdempotencyConfig({ eventKeyJmesPath: '[player, id]' });
  readonly #rateOnce: (outcome: Play) => Promise<void>;

  constructor(resources: Resources) {
    this.#resources = resources;
    const persistenceStore = new DynamoDBPersistenceLayer({
      awsSdkV3Client: resources.dynamodb,
      tableName: resources.table,
      keyAttr: 'pk',
      sortKeyAttr: 'sk',
    });
    this.#rateOnce = makeIdempotent((outcome: Play) => this.#rate(outcome), {
      persistenceStore,
      config: this.#idempotency,
    });
  }

  async addLevel(id: string): Promise<void> {
    await this.#put({ ...levelKey(id), ...UNRATED, version: 0 });
  }

  async report(outcome: Play): Promise<void> {
    const { sqs, queue } = this.#resources;
    await sqs.send(
      new SendMessageCommand({
        QueueUrl: queue,
        MessageBody: JSON.stringify(outcome),
        MessageGroupId: outcome.player,
        MessageDeduplicationId: outcome.id,
      }),
    );
  }

  /** `played` tells the caller how many outcomes the pick reflects. */
  async next(id: string): Promise<{ level: string; played: number }> {
    const { dynamodb, table } = this.#resources;
    const query = new QueryCommand({
      TableName: table,
      KeyConditionExpression: 'pk = :levels',
      ExpressionAttributeValues: marshall({ ':levels': LEVELS_PARTITION }),
    });
    const [player, { Items = [] }] = await Promise.all([this.#get(playerKey(id)), dynamodb.send(query)]);
    const levels = Items.map((item) => unmarshall(item) as Rated);
    const unseen = levels.filter(({ sk }) => !player.seen?.includes(sk));
    const candidates = unseen.length > 0 ? unseen : levels;
    const desired = 1 / (1 + Math.exp(0.005 * (player.rating - 1900)));
    const windows = candidates.map((level) =>
      Math.ceil(Math.abs(winChance(player, level) - desired) / WINDOW),
    );
    const narrowest = Math.min(...windows);
    const level = anyOf(candidates.filter((_, index) => windows[index] === narrowest)).sk;
    return { level, played: player.version };
  }

  consume(event: SQSEvent, context: Context): Promise<SQSBatchResponse> {
    this.#idempotency.registerLambdaContext(context);
    const handle = ({ body }: SQSRecord): Promise<void> => this.#rateOnce(JSON.parse(body));
    return processPartialResponse(event, handle, new SqsFifoPartialProcessorAsync(), {
      context,
      skipGroupOnError: true,
    });
  }

  async #rate(outcome: Play): Promise<void> {
    const [player, level] = await Promise.all([
      this.#get(playerKey(outcome.player)),
      this.#get(levelKey(outcome.level)),
    ]);
    const score = outcome.result === 'win' ? 1 : 0;
    await this.#put({ pk: player.pk, sk: `outcome#${outcome.id}`, ...outcome, receivedAt: Date.now() });
    await Promise.all([
      this.#update(player, (self) => ({
        ...rate(self, level, score),
        seen: [...new Set(self.seen).add(outcome.level)],
      })),
      this.#update(level, (self) => rate(self, player, 1 - score)),
    ]);
  }

  /** Writes if nobody else has, and otherwise backs off, reads again and retries. */
  async #update(first: Rated, change: (current: Rated) => Partial<Rated>): Promise<void> {
    for (let current = first, attempt = 0; ; attempt++) {
      try {
        return await this.#put(
          { ...current, ...change(current), version: current.version + 1 },
          current.version,
        );
      } catch (error) {
        if (!(error instanceof ConditionalCheckFailedException)) throw error;
      }
      await sleep(Math.random() * Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** attempt));
      current = await this.#get({ pk: first.pk, sk: first.sk });
    }
  }

  async #get(key: Key): Promise<Rated> {
    const { dynamodb, table } = this.#resources;
    const { Item } = await dynamodb.send(
      new GetItemCommand({ TableName: table, Key: marshall(key), ConsistentRead: true }),
    );
    return Item ? (unmarshall(Item) as Rated) : { ...key, ...UNRATED, version: 0 };
  }

  async #put<Item extends Key>(item: Item, version?: number): Promise<void> {
    const { dynamodb, table } = this.#resources;
    const condition = version !== undefined && {
      ConditionExpression: 'attribute_not_exists(version) OR version = :version',
      ExpressionAttributeValues: marshall({ ':version': version }),
    };
    await dynamodb.send(new PutItemCommand({ TableName: table, Item: marshall(item), ...condition }));
  }
}
