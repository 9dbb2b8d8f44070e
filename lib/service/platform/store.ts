import type { Table } from './table.ts';

const stores = new WeakMap<Table, Map<unknown, Store>>();

function instanceFor<Kind extends Store>(table: Table, Subclass: new (table: Table) => Kind): Kind {
  const own = stores.get(table) ?? new Map<unknown, Store>();
  if (!own.has(Subclass)) stores.set(table, own.set(Subclass, new Subclass(table)));
  return own.get(Subclass) as Kind;
}

/** Reads and writes one feature's items. `of` gives one instance for each table, so a store may keep a cache. */
export abstract class Store {
  protected readonly table: Table;

  constructor(table: Table) {
    this.table = table;
  }

  static of<Kind extends Store>(this: new (table: Table) => Kind, table: Table): Kind {
    // biome-ignore lint/complexity/noThisInStatic: `this` is the subclass that was asked.
    return instanceFor(table, this);
  }
}

/** How long another Lambda instance may go on using old settings, or accepting a revoked key. */
export const CACHE_MS = 2000;
