import {
  type AttributeValue,
  BatchGetItemCommand,
  BatchWriteItemCommand,
  PutItemCommand,
  QueryCommand,
  ScanCommand,
  UpdateItemCommand,
  type WriteRequest,
} from '@aws-sdk/client-dynamodb';
import { marshall, unmarshall } from '@aws-sdk/util-dynamodb';
import DataLoader from 'dataloader';
import pLimit from 'p-limit';
import { checkAssumptions, confirmAssumptions } from './assumptions.ts';
import type { AwsClients } from './aws.ts';
import { pack, settleAll } from './batching.ts';
import { type IndexLayout, PARTITION_KEY, SORT_KEY } from './layout.ts';
import { retry } from './retry.ts';

export interface Key {
  pk: string;
  sk: string;
}

export type Attributes = Record<string, unknown>;
export type Consistency = 'strong' | 'eventual';

/** DynamoDB expression text, where `#name` stands for the attribute `name`, and the values that it uses. */
export interface Expression {
  text: string;
  values?: Attributes;
}

export interface Query {
  /** Without one, the table itself is read, strongly. */
  index?: IndexLayout;
  partition: string;
  /** Inclusive bounds on the sort key. */
  between?: readonly [string, string];
  descending?: boolean;
  limit: number;
  after?: Attributes | undefined;
}

export interface QueryPage {
  items: Attributes[];
  /** Absent once nothing is left. */
  after: Attributes | undefined;
}

const MAX_KEYS_PER_READ = 100;
const MAX_ITEMS_PER_WRITE = 25;
/** Below the SDK's 50 sockets, so that no call spends its timeout waiting for one. */
const MAX_CALLS_IN_FLIGHT = 32;

type Item = Record<string, AttributeValue>;

const toItem = (attributes: object): Item =>
  marshall(attributes as Attributes, { removeUndefinedValues: true });
const keyText = ({ pk, sk }: Key): string => `${pk} ${sk}`;

function toPage({ Items = [], LastEvaluatedKey }: { Items?: Item[]; LastEvaluatedKey?: Item }): QueryPage {
  return {
    items: Items.map((item) => unmarshall(item)),
    after: LastEvaluatedKey && unmarshall(LastEvaluatedKey),
  };
}

/** A repeated key would fail the whole call. */
function distinct(items: readonly Key[]): Item[] {
  return Array.from(new Map(items.map((item) => [keyText(item), item])).values(), toItem);
}

function placeholders({ text, values }: Expression): {
  ExpressionAttributeNames: Record<string, string>;
  ExpressionAttributeValues: Item | undefined;
} {
  const names = (text.match(/#\w+/g) ?? []).map((alias) => [alias, alias.slice(1)]);
  return {
    ExpressionAttributeNames: Object.fromEntries(names),
    ExpressionAttributeValues: values && toItem(values),
  };
}

async function conditional(write: Promise<unknown>): Promise<boolean> {
  try {
    await write;
    return true;
  } catch (error) {
    if (error instanceof Error && error.name === 'ConditionalCheckFailedException') return false;
    throw error;
  }
}

/** The DynamoDB calls that the store makes, in plain objects, with batching and leftovers taken care of. */
export class Table {
  readonly #client: AwsClients['dynamodb'];
  readonly #name: string;
  readonly #limit = pLimit(MAX_CALLS_IN_FLIGHT);
  readonly #readers: Record<Consistency, DataLoader<Key, Attributes | undefined>>;
  readonly #putter: DataLoader<Key & Attributes, undefined>;

  constructor(client: AwsClients['dynamodb'], name: string) {
    this.#client = client;
    this.#name = name;
    // No cache: the fold relies on each read being sent after it was asked for.
    const options = { cache: false, maxBatchSize: MAX_KEYS_PER_READ };
    this.#readers = {
      strong: new DataLoader((keys) => this.#getBatch(keys, true), options),
      eventual: new DataLoader((keys) => this.#getBatch(keys, false), options),
    };
    this.#putter = new DataLoader((items) => this.#putBatch(items), {
      cache: false,
      maxBatchSize: MAX_ITEMS_PER_WRITE,
    });
  }

  /** Reads that are asked for in the same tick travel in one call. */
  get(key: Key, consistency: Consistency): Promise<Attributes | undefined> {
    checkAssumptions();
    return this.#readers[consistency].load(key);
  }

  /** False if the condition failed, which may also mean that the SDK's own first attempt went through. */
  async put(item: Key & Attributes, condition?: Expression): Promise<boolean> {
    const command = new PutItemCommand({
      TableName: this.#name,
      Item: toItem(item),
      ...(condition && { ConditionExpression: condition.text, ...placeholders(condition) }),
    });
    return conditional(this.#write(() => this.#client.send(command)));
  }

  /** False if the condition failed. */
  updateIf(key: Key, update: Expression, condition: Expression): Promise<boolean> {
    const command = new UpdateItemCommand({
      TableName: this.#name,
      Key: toItem(key),
      UpdateExpression: update.text,
      ConditionExpression: condition.text,
      ...placeholders({
        text: `${update.text} ${condition.text}`,
        values: { ...update.values, ...condition.values },
      }),
    });
    return conditional(this.#write(() => this.#client.send(command)));
  }

  /** With `returning`, gives the new values of the attributes that the update names. */
  async update(key: Key, update: Expression, returning = false): Promise<Attributes> {
    const command = new UpdateItemCommand({
      TableName: this.#name,
      Key: toItem(key),
      UpdateExpression: update.text,
      ReturnValues: returning ? 'UPDATED_NEW' : 'NONE',
      ...placeholders(update),
    });
    const { Attributes = {} } = await this.#write(() => this.#client.send(command));
    return unmarshall(Attributes);
  }

  /** Items that are put in the same tick share calls too. */
  async putAll(items: readonly (Key & Attributes)[]): Promise<void> {
    await confirmAssumptions();
    await settleAll(items.map((item) => this.#putter.load(item)));
  }

  deleteAll(keys: readonly Key[]): Promise<void> {
    return this.#writeAll(keys.map(({ pk, sk }) => ({ DeleteRequest: { Key: toItem({ pk, sk }) } })));
  }

  async query({ index, partition, between, descending, limit, after }: Query): Promise<QueryPage> {
    const range = between ? ` AND #${index?.sortKey ?? SORT_KEY} BETWEEN :low AND :high` : '';
    const condition = {
      text: `#${index?.partitionKey ?? PARTITION_KEY} = :partition${range}`,
      values: { ':partition': partition, ':low': between?.[0], ':high': between?.[1] },
    };
    const command = new QueryCommand({
      TableName: this.#name,
      IndexName: index?.name,
      ConsistentRead: !index,
      KeyConditionExpression: condition.text,
      ScanIndexForward: !descending,
      Limit: limit,
      ExclusiveStartKey: after && toItem(after),
      ...placeholders(condition),
    });
    return toPage(await this.#limit(() => this.#client.send(command)));
  }

  /** A page of the whole table. Only the migration has any use for that. */
  async scan(limit: number, after: Attributes | undefined): Promise<QueryPage> {
    const command = new ScanCommand({
      TableName: this.#name,
      ConsistentRead: true,
      Limit: limit,
      ExclusiveStartKey: after && toItem(after),
    });
    return toPage(await this.#limit(() => this.#client.send(command)));
  }

  /** Every page of a query. */
  async queryAll(query: Omit<Query, 'limit' | 'after'>): Promise<Attributes[]> {
    const items: Attributes[] = [];
    let after: Attributes | undefined;
    do {
      const page = await this.query({ ...query, limit: 1000, after });
      items.push(...page.items);
      after = page.after;
    } while (after);
    return items;
  }

  async #write<Reply>(send: () => Promise<Reply>): Promise<Reply> {
    await confirmAssumptions();
    return this.#limit(send);
  }

  async #getBatch(keys: readonly Key[], ConsistentRead: boolean): Promise<(Attributes | undefined)[]> {
    const found = new Map<string, Attributes>();
    let Keys = distinct(keys);
    return retry('reading items', async () => {
      const command = new BatchGetItemCommand({ RequestItems: { [this.#name]: { Keys, ConsistentRead } } });
      const { Responses, UnprocessedKeys } = await this.#limit(() => this.#client.send(command));
      for (const marshalled of Responses?.[this.#name] ?? []) {
        const item = unmarshall(marshalled);
        found.set(keyText(item as Key), item);
      }
      Keys = UnprocessedKeys?.[this.#name]?.Keys ?? [];
      return Keys.length > 0 ? undefined : keys.map((key) => found.get(keyText(key)));
    });
  }

  async #putBatch(items: readonly (Key & Attributes)[]): Promise<undefined[]> {
    await this.#writeAll(distinct(items).map((Item) => ({ PutRequest: { Item } })));
    return items.map(() => undefined);
  }

  async #writeAll(requests: WriteRequest[]): Promise<void> {
    const write = (batch: WriteRequest[]): Promise<true> => {
      let left = batch;
      return retry('writing items', async () => {
        const command = new BatchWriteItemCommand({ RequestItems: { [this.#name]: left } });
        const { UnprocessedItems } = await this.#write(() => this.#client.send(command));
        left = UnprocessedItems?.[this.#name] ?? [];
        return left.length === 0 || undefined;
      });
    };
    await settleAll(pack(requests, MAX_ITEMS_PER_WRITE).map(write));
  }
}
