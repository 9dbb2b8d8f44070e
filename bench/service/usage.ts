import type {
  BatchGetItemInput,
  BatchGetItemOutput,
  BatchWriteItemInput,
  GetItemOutput,
  PutItemInput,
  QueryOutput,
  UpdateItemInput,
  UpdateItemOutput,
} from '@aws-sdk/client-dynamodb';
import { sum } from 'd3-array';
import type { Input, Service } from '../../lib/local/aws/endpoint.ts';
import { type Item, itemBytes, readUnits, writeUnits } from '../../test/support/units.ts';

export function noUsage() {
  return {
    gatewayRequests: 0,
    invocations: 0,
    apiMs: 0,
    consumerMs: 0,
    waits: 0,
    tableWaits: 0,
    secretReads: 0,
    tableCalls: 0,
    readUnits: 0,
    writeUnits: 0,
    fifoRequests: 0,
    standardRequests: 0,
    largestPlayerBytes: 0,
    /** By the type of item, and apart from that the indexes'. */
    writeUnitsOf: new Map<string, number>(),
  };
}
export type Usage = ReturnType<typeof noUsage>;

const keyOf = ({ pk, sk }: Item): string => `${pk?.S} ${sk?.S}`;

function countWrite(usage: Usage, before: Item | undefined, after: Item | undefined): void {
  const all = writeUnits(before, after);
  const own = Math.max(1, Math.ceil(Math.max(itemBytes(before), itemBytes(after)) / 1024));
  usage.writeUnits += all;
  for (const [name, units] of [
    [(after ?? before)?.type?.S ?? 'other', own],
    ['indexes', all - own],
  ] as const)
    usage.writeUnitsOf.set(name, (usage.writeUnitsOf.get(name) ?? 0) + units);
}

/** Counts DynamoDB's units around the local table, whose own figures leave out indexes and failed writes. */
export class UnitCounter {
  readonly #table: Service;
  readonly #items = new Map<string, Item | undefined>();

  constructor(table: Service) {
    this.#table = table;
  }

  async call(action: string, input: Input, usage: Usage): Promise<unknown> {
    const { Key, Item } = input as Partial<PutItemInput & UpdateItemInput>;
    const asked = action === 'UpdateItem' ? { ...input, ReturnValues: 'ALL_NEW' } : input;
    usage.tableCalls++;
    const reply = await this.#table.call(action, asked, { aborted: false }).catch((error) => {
      const stored = this.#items.get(keyOf(Key ?? Item ?? {}));
      countWrite(usage, stored, stored);
      throw error;
    });
    const replace = (key: Item = {}, item?: Item): void => {
      countWrite(usage, this.#items.get(keyOf(key)), item);
      this.#items.set(keyOf(key), item);
      if (item?.type?.S === 'player')
        usage.largestPlayerBytes = Math.max(usage.largestPlayerBytes, itemBytes(item));
    };

    if (action === 'PutItem' || action === 'DeleteItem') replace(Key ?? Item, Item);
    else if (action === 'UpdateItem') {
      replace(Key, (reply as UpdateItemOutput).Attributes);
      if ((input.ReturnValues ?? 'NONE') === 'NONE') return {};
    } else if (action === 'BatchWriteItem') {
      const requests = Object.values((input as Partial<BatchWriteItemInput>).RequestItems ?? {}).flat();
      for (const { PutRequest: put, DeleteRequest: remove } of requests)
        replace(put?.Item ?? remove?.Key, put?.Item);
    } else usage.readUnits += unitsRead(action, input, reply);
    return reply;
  }
}

function unitsRead(action: string, input: Input, reply: unknown): number {
  if (action !== 'BatchGetItem') {
    const { Item, Items = [Item] } = reply as GetItemOutput & QueryOutput;
    return readUnits(sum(Items, itemBytes), input.ConsistentRead === true);
  }
  const [request] = Object.values((input as Partial<BatchGetItemInput>).RequestItems ?? {});
  const found = Object.values((reply as BatchGetItemOutput).Responses ?? {}).flat();
  // A key that finds nothing is billed too.
  return sum(request?.Keys ?? [], (_, index) =>
    readUnits(itemBytes(found[index]), request?.ConsistentRead === true),
  );
}
