/** Web Storage in memory. Clients that share one are tabs of one browser. */
export function memoryStorage(entries = []) {
  const items = new Map(entries);
  return {
    get length() {
      return items.size;
    },
    key: (index) => [...items.keys()].sort()[index] ?? null,
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => void items.set(key, value),
    removeItem: (key) => void items.delete(key),
  };
}
