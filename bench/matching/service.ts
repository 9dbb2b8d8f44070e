import type { BatchWriteItemCommandInput, QueryCommandInput } from '@aws-sdk/client-dynamodb';
import { bisectLeft } from 'd3-array';
import { createMeteredService, type MeteredService } from '../support/metered-service.ts';
import { MeteredTable } from '../support/metered-table.ts';

/** Adds one platform's partition of sorted keys, which can be deleted. */
class BoardTable extends MeteredTable {
  readonly #keys: string[] = [];

  override async send(command: { constructor: { name: string }; input: object }): Promise<object> {
    const {
      ExpressionAttributeValues: values,
      Limit = 0,
      ScanIndexForward,
    } = command.input as QueryCommandInput;
    if (values?.[':partition']?.S?.startsWith('platform#')) {
      const [from = 0, to = 0] = [':low', ':high'].map((bound) =>
        bisectLeft(this.#keys, String(values[bound]?.S)),
      );
      const keys = ScanIndexForward
        ? this.#keys.slice(from, Math.min(to, from + Limit))
        : this.#keys.slice(Math.max(from, to - Limit), to).reverse();
      this.meter.calls++;
      // A key's item is under 160 bytes.
      this.meter.read += Math.max(1, Math.ceil((keys.length * 160) / 4096));
      return { Items: keys.map((S) => ({ sk: { S } })) };
    }
    if (command.constructor.name !== 'BatchWriteItemCommand') return super.send(command);
    this.meter.calls++;
    for (const { PutRequest, DeleteRequest } of (command.input as BatchWriteItemCommandInput).RequestItems
      ?.table ?? []) {
      const key = String((PutRequest?.Item ?? DeleteRequest?.Key)?.sk?.S);
      const at = bisectLeft(this.#keys, key);
      this.#keys.splice(at, Number(this.#keys[at] === key), ...(PutRequest ? [key] : []));
      this.meter.write++;
    }
    return {};
  }
}

/** The real handlers with a new game. */
export async function createMatchService(): Promise<MeteredService> {
  const service = createMeteredService(new BoardTable());
  await service.call('PUT', '', {});
  return service;
}
