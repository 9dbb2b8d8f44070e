const CHUNK_BITS = 14;
const CHUNK_MASK = 2 ** CHUNK_BITS - 1;

export const known = (value: number): number | undefined => (Number.isFinite(value) ? value : undefined);

/** A number for each row, or none. It grows without copying, and takes no memory where nothing was set. */
export class Column {
  readonly #chunks: (Float64Array | undefined)[] = [];

  /** NaN for a row that has none. A loop over every row is several times faster with this than with `get`. */
  at(row: number): number {
    const chunk = this.#chunks[row >>> CHUNK_BITS];
    return chunk ? (chunk[row & CHUNK_MASK] as number) : Number.NaN;
  }

  get(row: number): number | undefined {
    return known(this.at(row));
  }

  set(row: number, value: number | undefined): void {
    const index = row >>> CHUNK_BITS;
    if (value !== undefined) this.#chunks[index] ??= new Float64Array(CHUNK_MASK + 1).fill(Number.NaN);
    const chunk = this.#chunks[index];
    if (chunk) chunk[row & CHUNK_MASK] = value ?? Number.NaN;
  }
}
