/** Rows sorted by a key. Those with key k are `order[starts[k]]` up to `order[starts[k + 1]]`, in their first order. */
export interface Groups {
  starts: Int32Array;
  order: Int32Array;
}

export function addAt(array: Int32Array | Float64Array, index: number, amount: number): void {
  array[index] = (array[index] as number) + amount;
}

/** A counting sort. */
export function groupBy(keys: Int32Array, groups: number): Groups {
  const starts = new Int32Array(groups + 1);
  for (let row = 0; row < keys.length; row++) addAt(starts, (keys[row] as number) + 1, 1);
  for (let key = 0; key < groups; key++) addAt(starts, key + 1, starts[key] as number);
  const next = starts.slice();
  const order = new Int32Array(keys.length);
  for (let row = 0; row < keys.length; row++) {
    const key = keys[row] as number;
    order[next[key] as number] = row;
    addAt(next, key, 1);
  }
  return { starts, order };
}
