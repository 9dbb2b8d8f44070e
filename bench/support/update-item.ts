import type { UpdateItemCommandInput } from '@aws-sdk/client-dynamodb';
import type { Item } from './units.ts';

/** The item after an update. It knows only the expressions that the store writes, and checks no condition. */
export function updateItem(
  old: Item | undefined,
  { Key, UpdateExpression = '', ExpressionAttributeValues: values = {} }: UpdateItemCommandInput,
): Item {
  const item = { ...Key, ...old };
  for (const [, name = '', keep, alias = ''] of UpdateExpression.matchAll(
    /#(\w+) = (if_not_exists\(#\w+, )?(:\w+)/g,
  )) {
    const value = values[alias];
    if (value && !(keep && item[name])) item[name] = value;
  }
  for (const [, name = '', alias = ''] of UpdateExpression.matchAll(/ADD #(\w+) (:\w+)/g)) {
    const { N, NS } = values[alias] ?? {};
    item[name] = NS
      ? { NS: [...new Set([...(item[name]?.NS ?? []), ...NS])] }
      : { N: String(Number(item[name]?.N ?? 0) + Number(N)) };
  }
  return item;
}
