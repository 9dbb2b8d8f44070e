// The few DynamoDB operations that the store uses, synchronous so that a schedule can interleave them exactly.
import { updateItem } from '../../../bench/support/update-item.ts';

export class FakeTable {
  items = new Map();

  static keyOf = (item) => `${item.pk.S} ${item.sk.S}`;

  get(key) {
    return this.items.get(FakeTable.keyOf(key));
  }

  put({ Item, ConditionExpression, ExpressionAttributeValues }) {
    const old = this.get(Item);
    const holds = (clause) => {
      const absent = /^attribute_not_exists\(#(\w+)\)$/.exec(clause);
      if (absent) return !old?.[absent[1]];
      const [, name, operator, value] = /^#(\w+) (=|<=) (:\w+)$/.exec(clause);
      const difference = old?.[name]?.N - ExpressionAttributeValues[value].N;
      return operator === '=' ? difference === 0 : difference <= 0;
    };
    if (ConditionExpression && !ConditionExpression.split(' OR ').some(holds)) {
      throw Object.assign(new Error('The conditional request failed'), {
        name: 'ConditionalCheckFailedException',
      });
    }
    this.items.set(FakeTable.keyOf(Item), Item);
    return {};
  }

  delete({ Key }) {
    this.items.delete(FakeTable.keyOf(Key));
  }

  update(input) {
    const item = updateItem(this.get(input.Key), input);
    this.items.set(FakeTable.keyOf(item), item);
    return { Attributes: item };
  }

  query({
    KeyConditionExpression,
    ExpressionAttributeValues: values,
    ScanIndexForward,
    Limit,
    ExclusiveStartKey: start,
  }) {
    const [partitionKey, sortKey = 'sk'] = [...KeyConditionExpression.matchAll(/#(\w+)/g)].map(
      (match) => match[1],
    );
    const inRange = (key) => !values[':low'] || (key >= values[':low'].S && key <= values[':high'].S);
    const items = [...this.items.values()]
      .filter((item) => item[partitionKey]?.S === values[':partition'].S && inRange(item[sortKey].S))
      .sort((a, b) => (a[sortKey].S < b[sortKey].S ? -1 : 1));
    const isAhead = (item) =>
      !start || (ScanIndexForward ? item[sortKey].S > start[sortKey].S : item[sortKey].S < start[sortKey].S);
    const Items = (ScanIndexForward ? items : items.reverse()).filter(isAhead).slice(0, Limit);
    return { Items, LastEvaluatedKey: Items[Limit - 1] };
  }

  ofType(type) {
    return [...this.items.values()].filter((item) => item.type.S === type);
  }
}
