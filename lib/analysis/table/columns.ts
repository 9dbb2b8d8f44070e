import { foldName, stepsOf } from './paths.ts';
import type { ReadOptions, TableSpec } from './types.ts';

/** `--column levels.rating=elo` is for the catalogue that `--levels` names. */
export const CATALOGUE_PREFIX = 'levels.';

export interface Placed<Column extends string> {
  column: Column;
  index: number;
  /** The way from the cell to the value, if that is nested. */
  path: string[] | undefined;
  /** Every place of a list's column that the header has several times. */
  repeats: number[] | undefined;
  isId: boolean;
}

/** pandas and R number a name that is repeated. */
const withoutNumber = (name: string): string => name.replace(/\.+\d+$/, '');

/** Finds the wanted columns among the names in a header or the keys of an object. */
export class ColumnFinder<Column extends string> {
  /** The columns that were found by a path. */
  readonly nested = new Set<Column>();
  /** Each column's folded names, best first. */
  readonly #names = new Map<Column, string[]>();
  readonly #mapping: Readonly<Record<string, string>>;
  readonly #spec: TableSpec<Column>;
  readonly #prefix: string;

  constructor(spec: TableSpec<Column>, options: Pick<ReadOptions, 'column' | 'columnPrefix' | 'where'>) {
    const { column = {}, columnPrefix = '', where = [] } = options;
    const columns = Object.keys(spec.columns) as Column[];
    const own = Object.entries(column).filter(([name]) => !name.startsWith(CATALOGUE_PREFIX));
    const unknown = own.find(([name]) => !Object.hasOwn(spec.columns, name));
    if (unknown)
      throw new Error(`--column ${columnPrefix}${unknown[0]}: expected one of ${columns.join(', ')}`);

    const taken = own.map(([, name]) => foldName(name));
    const tested = where.map(({ name }, index): [string, string] => [conditionColumn(index), name]);
    this.#mapping = Object.fromEntries([...own, ...tested]);
    for (const column of columns) {
      const usual = [column, ...spec.columns[column]].map(foldName).filter((name) => !taken.includes(name));
      this.#names.set(column, usual);
    }
    for (const [column, name] of [...own, ...tested])
      this.#names.set(column as Column, [foldName(name)].filter(Boolean));
    this.#spec = spec;
    this.#prefix = columnPrefix;
  }

  place(header: readonly string[]): Placed<Column>[] {
    const folded = header.map(foldName);
    return [...this.#names].flatMap(([column, names]) => {
      const name = names.find((candidate) => folded.includes(candidate));
      if (name === undefined) return this.#placeNested(column, folded) ?? [];
      const isList = this.#spec.lists?.includes(column);
      const all = isList ? [...folded.keys()].filter((at) => withoutNumber(folded[at] ?? '') === name) : [];
      const isId = this.#spec.ids?.includes(column) ?? false;
      const repeats = all.length > 1 ? all : undefined;
      return [{ column, index: folded.indexOf(name), path: undefined, repeats, isId }];
    });
  }

  /** Why `header` will not do, if it will not. The keys of one object may lack an optional column that was mapped. */
  fault(header: readonly string[], of: 'file' | 'object'): string | undefined {
    const placed = this.place(header);
    for (const { column, path } of placed) if (path) this.nested.add(column);
    const has = (wanted: Column): boolean => placed.some(({ column }) => column === wanted);
    const { required, oneOf = [] } = this.#spec;
    // An event with no such path is of another kind, which is for the caller to judge.
    const mayLack = (column: Column): boolean => of === 'object' && this.isPath(column);
    const isMet = oneOf.some((set) => set.every((column) => has(column) || mayLack(column)));
    const needed = [...required, ...(isMet ? [] : (oneOf[0] ?? []))];
    const missing = [...this.#names.keys()]
      .filter((column) => (of === 'file' && this.#mapping[column]) || needed.includes(column))
      .filter((column) => !has(column));
    const [first] = missing;
    if (first !== undefined) {
      const names = missing.map((column) => `"${this.#mapping[column] || column}"`).join(', ');
      const found = JSON.stringify(header.join(', ').slice(0, 200));
      const isOurs = Object.hasOwn(this.#spec.columns, first);
      const remedy = isOurs ? `name yours with --column ${this.#prefix}${first}=NAME` : 'check --where';
      return `no column named ${names} among ${found}; ${remedy}`;
    }
    const folded = header.map(foldName);
    const twice = placed.find(
      ({ index, repeats }) => !repeats && folded.lastIndexOf(folded[index] ?? '') !== index,
    );
    return twice ? `two columns are named "${header[twice.index]?.trim()}"` : this.#nearMiss(header, placed);
  }

  isPath(column: Column): boolean {
    return stepsOf(this.#mapping[column] ?? '').length > 1;
  }

  /** The longest name that starts the column's path. */
  #placeNested(column: Column, folded: readonly string[]): Placed<Column> | undefined {
    const steps = stepsOf(this.#mapping[column] ?? '');
    for (let length = steps.length - 1; length > 0; length--) {
      const index = folded.indexOf(foldName(steps.slice(0, length).join('.')));
      if (index >= 0) return { column, index, path: steps.slice(length), repeats: undefined, isId: false };
    }
    return undefined;
  }

  #nearMiss(header: readonly string[], placed: readonly Placed<Column>[]): string | undefined {
    for (const [at, name] of header.entries()) {
      const meant = this.#spec.resembles?.(foldName(name));
      if (meant === undefined || meant in this.#mapping) continue;
      if (placed.some(({ column, index }) => column === meant || index === at)) continue;
      const option = `--column ${this.#prefix}${meant}=`;
      return `the column "${name.trim()}" may be meant as ${meant}; read it with ${option}"${name.trim()}", or leave it out with ${option}`;
    }
    return undefined;
  }
}

/** The key among a row's cells of the cell that a condition of `--where` tests. */
export function conditionColumn(index: number): string {
  return `where ${index}`;
}
