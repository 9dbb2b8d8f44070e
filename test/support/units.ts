// DynamoDB's billing rules, for counting units where a local table does not.
import type { AttributeValue } from '@aws-sdk/client-dynamodb';
import { INDEXES, type IndexLayout, PARTITION_KEY, SORT_KEY } from '../../lib/service/platform/layout.ts';

export type Item = Record<string, AttributeValue>;

const numberBytes = (digits: string): number => 1 + Math.ceil(digits.length / 2);

function valueBytes({ S, N, NS, SS }: AttributeValue): number {
  if (S !== undefined) return Buffer.byteLength(S);
  if (SS) return Buffer.byteLength(SS.join(''));
  if (N !== undefined) return numberBytes(N);
  return NS ? NS.reduce((total, digits) => total + numberBytes(digits), 0) : 1;
}

export function itemBytes(item: Item | undefined): number {
  return Object.entries(item ?? {}).reduce(
    (total, [name, value]) => total + name.length + valueBytes(value),
    0,
  );
}

export function readUnits(bytes: number, strong: boolean): number {
  return Math.max(1, Math.ceil(bytes / 4096)) * (strong ? 1 : 0.5);
}

/** The item as an index holds it, or nothing if it lacks that index's keys. */
export function project(index: IndexLayout, item: Item | undefined): Item | undefined {
  if (!item?.[index.partitionKey] || !item[index.sortKey]) return undefined;
  const names = [PARTITION_KEY, SORT_KEY, index.partitionKey, index.sortKey, ...index.projected];
  return Object.fromEntries(names.flatMap((name) => (item[name] ? [[name, item[name]]] : [])));
}

/** What it costs to replace one item with another, its index rows included. */
export function writeUnits(before: Item | undefined, after: Item | undefined): number {
  const unitsOf = (item: Item | undefined): number => Math.ceil(itemBytes(item) / 1024);
  let units = Math.max(1, unitsOf(before), unitsOf(after));
  for (const index of INDEXES) {
    const [old, row] = [project(index, before), project(index, after)];
    const moved = [index.partitionKey, index.sortKey].some((name) => old?.[name]?.S !== row?.[name]?.S);
    if (moved) units += unitsOf(old) + unitsOf(row);
    else if (JSON.stringify(old) !== JSON.stringify(row)) units += unitsOf(row);
  }
  return units;
}
