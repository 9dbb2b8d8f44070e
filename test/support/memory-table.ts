import { createRequire } from 'node:module';
import type {
  BatchGetItemCommandInput,
  BatchWriteItemCommandInput,
  PutItemCommandInput,
  QueryCommandInput,
  ScanCommandInput,
  UpdateItemCommandInput,
} from '@aws-sdk/client-dynamodb';
import { INDEXES, type IndexLayout } from '../../lib/service/platform/layout.ts';
import { applyUpdate, assertCondition } from './expressions.ts';
import { type Item, itemBytes, project, readUnits, writeUnits } from './units.ts';

const TABLE: IndexLayout = { name: '', partitionKey: 'pk', sortKey: 'sk', projected: [] };

export const keyOf = (item: Item): string => `${item.pk?.S} ${item.sk?.S}`;
const sortKeyOf = (index: IndexLayout, item: Item): string => `${item[index.sortKey]?.S} ${item.pk?.S}`;

// Node and Vitest disagree on what its default export is.
const { default: BTree }: typeof import('sorted-btree') = createRequire(import.meta.url)('sorted-btree');
type Partition = InstanceType<typeof BTree<string, Item>>;

/**
 * A table in memory that counts DynamoDB's units. It holds a million levels, where dynalite would take too long,
 * and its operations are synchronous, so that a fault schedule can interleave them exactly.
 */
export class MemoryTable {
  readonly meter = { calls: 0, read: 0, write: 0, largestItem: 0 };
  /** Off while loading. */
  metering = true;
  readonly items = new Map<string, Item>();
  readonly #partitions = new Map<string, Partition>();

  async send({
    constructor: { name },
    input,
  }: {
    constructor: { name: string };
    input: object;
  }): Promise<object> {
    this.meter.calls++;
    if (name === 'BatchGetItemCommand') return this.#batchGet(input as BatchGetItemCommandInput);
    if (name === 'QueryCommand') return this.query(input as QueryCommandInput);
    if (name === 'ScanCommand') return this.scan(input as ScanCommandInput);
    if (name === 'UpdateItemCommand') return this.update(input as UpdateItemCommandInput);
    if (name === 'PutItemCommand') return this.put(input as PutItemCommandInput);
    for (const { PutRequest, DeleteRequest } of (input as BatchWriteItemCommandInput).RequestItems?.table ??
      []) {
      if (PutRequest) this.put(PutRequest);
      else this.delete(DeleteRequest);
    }
    return {};
  }

  get(key: Item = {}): Item | undefined {
    return this.items.get(keyOf(key));
  }

  put({ Item = {}, ConditionExpression, ExpressionAttributeValues }: Partial<PutItemCommandInput>): object {
    assertCondition(ConditionExpression, this.get(Item), ExpressionAttributeValues);
    this.#replace(Item, Item);
    return {};
  }

  delete({ Key = {} }: { Key?: Item | undefined } = {}): void {
    this.#replace(Key, undefined);
  }

  update({
    Key = {},
    UpdateExpression = '',
    ConditionExpression,
    ExpressionAttributeValues,
  }: UpdateItemCommandInput): object {
    assertCondition(ConditionExpression, this.get(Key), ExpressionAttributeValues);
    const item = applyUpdate(UpdateExpression, this.get(Key) ?? Key, ExpressionAttributeValues);
    this.#replace(Key, item);
    return { Attributes: item };
  }

  scan({ ExclusiveStartKey: after, Limit = 0 }: ScanCommandInput): object {
    const keys = [...this.items.keys()].filter((key) => !after || key > keyOf(after)).sort();
    const Items = keys.slice(0, Limit).map((key) => this.items.get(key) as Item);
    const { pk, sk } = Items.at(-1) ?? {};
    return { Items, LastEvaluatedKey: keys.length > Limit ? { pk, sk } : undefined };
  }

  ofType(type: string): Item[] {
    return [...this.items.values()].filter((item) => item.type?.S === type);
  }

  #partition(index: IndexLayout, key: string | undefined): Partition {
    const name = `${index.name} ${key}`;
    const partition = this.#partitions.get(name) ?? new BTree<string, Item>();
    this.#partitions.set(name, partition);
    return partition;
  }

  #replace(key: Item, item: Item | undefined): void {
    const old = this.get(key);
    if (item) this.items.set(keyOf(key), item);
    else this.items.delete(keyOf(key));
    if (this.metering) {
      this.meter.write += writeUnits(old, item);
      this.meter.largestItem = Math.max(this.meter.largestItem, itemBytes(item));
    }
    for (const index of [TABLE, ...INDEXES]) {
      const [from, to] = [old, item].map(
        (version) => version?.[index.partitionKey] && version[index.sortKey] && version,
      );
      const partitionOf = (version: Item): Partition =>
        this.#partition(index, version[index.partitionKey]?.S);
      if (from) partitionOf(from).delete(sortKeyOf(index, from));
      if (to) partitionOf(to).set(sortKeyOf(index, to), to);
    }
  }

  #batchGet({ RequestItems }: BatchGetItemCommandInput): object {
    const { Keys = [], ConsistentRead = false } = RequestItems?.table ?? {};
    const items = Keys.map((key) => this.get(key));
    for (const item of items) this.meter.read += readUnits(itemBytes(item), ConsistentRead);
    return { Responses: { table: items.filter((item) => item) } };
  }

  query(input: QueryCommandInput): object {
    const {
      ExpressionAttributeValues: values = {},
      ExclusiveStartKey: after,
      ScanIndexForward: forward,
      Limit = 0,
    } = input;
    const index = INDEXES.find(({ name }) => name === input.IndexName) ?? TABLE;
    const partition = this.#partition(index, values[':partition']?.S);
    const low = after && forward ? `${sortKeyOf(index, after)} ` : (values[':low']?.S ?? '');
    const high = after && !forward ? sortKeyOf(index, after) : `${values[':high']?.S ?? '~'}~`;
    const page: Item[] = [];
    for (const [key, item] of forward
      ? partition.entries(low)
      : partition.entriesReversed(high, undefined, true)) {
      if (key < low || key >= high || page.push(item) === Limit) break;
    }
    const Items = index === TABLE ? page : page.map((item) => project(index, item));
    this.meter.read += readUnits(
      Items.reduce((total, item) => total + itemBytes(item), 0),
      index === TABLE,
    );
    return { Items, LastEvaluatedKey: page.length === Limit ? Items.at(-1) : undefined };
  }
}
