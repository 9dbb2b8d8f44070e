import type { KeyValueStorage } from './types.ts';

/** JSON values under one prefix of a storage. What the storage refuses is kept in memory instead. */
export interface JsonStorage {
  names(): string[];
  get<Value>(name: string): Value | undefined;
  /** Without a value, removes the name. */
  set(name: string, value?: unknown): void;
}

/** A place in a queue. It comes from a counter, since the clock may be set back. */
export function nextOrder(storage: JsonStorage): number {
  const order = (storage.get<number>('order') ?? 0) + 1;
  storage.set('order', order);
  return order;
}

/** The values whose names start with `prefix`, oldest first. */
export function queued<Item extends { order: number }>(storage: JsonStorage, prefix: string): Item[] {
  return storage
    .names()
    .flatMap((name) => (name.startsWith(prefix) && storage.get<Item>(name)) || [])
    .sort((a, b) => a.order - b.order);
}

export function openStorage(
  prefix: string,
  given: KeyValueStorage | undefined,
  onError: (error: unknown) => void,
): JsonStorage {
  const unsaved = new Map<string, string | undefined>();
  let complained = false;

  function attempt<Result>(use: (storage: KeyValueStorage) => Result): Result | undefined {
    try {
      // In a sandboxed frame, even naming localStorage throws.
      const storage = given ?? (globalThis as { localStorage?: KeyValueStorage }).localStorage;
      return storage && use(storage);
    } catch (error) {
      if (!complained) queueMicrotask(() => onError(error));
      complained = true;
      return undefined;
    }
  }

  return {
    names() {
      const keys = attempt((storage) =>
        Array.from({ length: storage.length }, (_, index) => storage.key(index)),
      );
      const saved = (keys ?? []).flatMap((key) => (key?.startsWith(prefix) ? key.slice(prefix.length) : []));
      return [...new Set([...saved, ...unsaved.keys()])];
    },
    get(name) {
      if (!unsaved.has(name))
        return attempt((storage) => JSON.parse(storage.getItem(prefix + name) ?? 'null') ?? undefined);
      const json = unsaved.get(name);
      return json && JSON.parse(json);
    },
    set(name, value) {
      const json: string | undefined = JSON.stringify(value);
      const saved = attempt((storage) => {
        if (json) storage.setItem(prefix + name, json);
        else storage.removeItem(prefix + name);
        return true;
      });
      // After a failure, a removal is remembered too, to hide what the storage may still hold.
      if (saved || !(json || complained)) unsaved.delete(name);
      else unsaved.set(name, json);
    },
  };
}
