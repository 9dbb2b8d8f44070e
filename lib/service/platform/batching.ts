/** Splits `items`, in order, into runs of at most `maxCount` whose sizes add up to at most `maxSize`. */
export function pack<T>(
  items: readonly T[],
  maxCount: number,
  maxSize: number = Number.POSITIVE_INFINITY,
  sizeOf: (item: T) => number = () => 0,
): T[][] {
  const runs: T[][] = [];
  let room = 0;
  for (const item of items) {
    const size = sizeOf(item);
    const run = runs.at(-1);
    if (run && run.length < maxCount && size <= room) {
      run.push(item);
      room -= size;
    } else {
      runs.push([item]);
      room = maxSize - size;
    }
  }
  return runs;
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Calls `load` once for each key. */
export function memoize<T>(load: (key: string) => T): (key: string) => T {
  const loaded = new Map<string, T>();
  return (key) => {
    if (!loaded.has(key)) loaded.set(key, load(key));
    return loaded.get(key) as T;
  };
}

/**
 * The one way to run things side by side. Unlike `Promise.all`, it lets all the work end before it fails:
 * Lambda would freeze what is left, and resume it during some later request.
 */
export async function settleAll<Work extends readonly unknown[] | []>(
  work: Work,
): Promise<{ -readonly [Index in keyof Work]: Awaited<Work[Index]> }> {
  const values = (await Promise.allSettled(work)).map((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  });
  return values as never;
}
