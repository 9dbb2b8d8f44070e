// DynamoDB's expressions, as far as the stores write them.
import type { AttributeValue } from '@aws-sdk/client-dynamodb';
import type { Item } from './units.ts';

const scalar = (value?: AttributeValue): string | number => value?.S ?? Number(value?.N);

function holds(clause: string, item: Item | undefined, values: Item): boolean {
  const [, not, attribute] = /^attribute_(not_)?exists\(#(\w+)\)$/.exec(clause) ?? [];
  if (attribute) return (item?.[attribute] === undefined) === Boolean(not);
  const [, name = '', operator, alias = ''] = /^#(\w+) (=|<=|<) (:\w+)$/.exec(clause) ?? [];
  if (!operator) throw new Error(`Cannot evaluate ${clause}`);
  const [left, right] = [scalar(item?.[name]), scalar(values[alias])];
  return (operator.includes('=') && left === right) || (operator.includes('<') && left < right);
}

export function assertCondition(
  condition: string | undefined,
  item: Item | undefined,
  values: Item = {},
): void {
  const isMet = (either: string): boolean =>
    either
      .replace(/^\((.*)\)$/, '$1')
      .split(' OR ')
      .some((clause) => holds(clause, item, values));
  if (!condition || condition.split(' AND ').every(isMet)) return;
  throw Object.assign(new Error('The conditional request failed'), {
    name: 'ConditionalCheckFailedException',
  });
}

export function applyUpdate(update: string, old: Item, values: Item = {}): Item {
  const item = { ...old };
  const [sets = '', adds = ''] = update.split('ADD ');
  for (const [, name = '', keep, alias = ''] of sets.matchAll(/#(\w+) = (if_not_exists\(#\w+, )?(:\w+)/g)) {
    const value = values[alias];
    if (value && !(keep && item[name])) item[name] = value;
  }
  for (const [, name = '', alias = ''] of adds.matchAll(/#(\w+) (:\w+)/g)) {
    const { N, NS, SS } = values[alias] ?? {};
    if (NS) item[name] = { NS: [...new Set([...(item[name]?.NS ?? []), ...NS])] };
    else if (SS) item[name] = { SS: [...new Set([...(item[name]?.SS ?? []), ...SS])] };
    else item[name] = { N: String(Number(item[name]?.N ?? 0) + Number(N)) };
  }
  return item;
}
