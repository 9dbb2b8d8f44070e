import type {
  BatchGetItemCommandInput,
  BatchWriteItemCommandInput,
  PutItemCommandInput,
  QueryCommandInput,
  UpdateItemCommandInput,
} from '@aws-sdk/client-dynamodb';
import sortedBtree from 'sorted-btree';
import { INDEXES, type IndexLayout } from '../../lib/service/store/layout.ts';
import { type Item, itemBytes, project, readUnits, writeUnits } from './units.ts';
import { updateItem } from './update-item.ts';

const TABLE: IndexLayout = { name: '', partitionKey: 'pk', sortKey: 'sk', projected: [] };

const keyOf = (item: Item): string => `${item.pk?.S} ${item.sk?.S}`;
const sortKeyOf = (index: IndexLayout, item: Item): string => `${item[index.sortKey]?.S} ${item.pk?.S}`;

const { default: BTree } = sortedBtree;
type Partition = InstanceType<typeof BTree<string, Item>>;

/**
 * A table in memory that counts DynamoDB's units, and holds a million levels where dynalite would take too long.
 * It serves one caller at a time, so it checks no conditions.
 */
export class MeteredTable {
  readonly meter = { calls: 0, read: 0, write: 0, largestItem: 0 };
  /** Off while loading. */
  metering = true;
  readonly #items = new Map<string, Item>();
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
    if (name === 'QueryCommand') return this.#query(input as QueryCommandInput);
    if (name === 'UpdateItemCommand') return this.#update(input as UpdateItemCommandInput);
    if (name === 'PutItemCommand') this.#put((input as PutItemCommandInput).Item as Item);
    else
      for (const { PutRequest } of (input as BatchWriteItemCommandInput).RequestItems?.table ?? [])
        this.#put(PutRequest?.Item as Item);
    return {};
  }

  #partition(index: IndexLayout, key: string | undefined): Partition {
    const name = `${index.name} ${key}`;
    const partition = this.#partitions.get(name) ?? new BTree<string, Item>();
    this.#partitions.set(name, partition);
    return partition;
  }

  #put(item: Item): void {
    const old = this.#items.get(keyOf(item));
    this.#items.set(keyOf(item), item);
    if (this.metering) {
      this.meter.write += writeUnits(old, item);
      this.meter.largestItem = Math.max(this.meter.largestItem, itemBytes(item));
    }
    // Of the table's own partitions, a play queries only the game's.
    for (const index of item.type?.S === 'settings' ? [TABLE] : INDEXES) {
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
    const items = Keys.map((key) => this.#items.get(keyOf(key)));
    for (const item of items) this.meter.read += readUnits(itemBytes(item), ConsistentRead);
    return { Responses: { table: items.filter((item) => item) } };
  }

  #update(input: UpdateItemCommandInput): object {
    const item = updateItem(this.#items.get(keyOf(input.Key as Item)), input);
    this.#put(item);
    return { Attributes: item };
  }

  #query(input: QueryCommandInput): object {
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
