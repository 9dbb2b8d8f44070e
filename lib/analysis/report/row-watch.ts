import { quietly } from '../table/parse-table.ts';
import { readTable } from '../table/read-table.ts';
import type { ReadOptions, TableSpec } from '../table/types.ts';
import { Column } from './column.ts';
import type { DroppedRows } from './source.ts';

const KEPT = 1;
const BAD = 2;

const nameIn = (cell: unknown): string | undefined =>
  cell === undefined || typeof cell === 'object' ? undefined : String(cell);

/** Notes which rows of a file were used. If any was not, a second reading finds whose they were. */
export class RowWatch<Options extends ReadOptions> {
  readonly file: string;
  /** To read the file with. */
  readonly options: Options;
  readonly #fates = new Column();
  #hasDropped = false;

  constructor(file: string, options: Options) {
    this.file = file;
    this.options = {
      ...options,
      onBadRow: (row) => {
        this.onDropped();
        this.#fates.set(row.line, BAD);
        options.onBadRow(row);
      },
      onPassedOver: (reason) => {
        this.onDropped();
        options.onPassedOver?.(reason);
      },
    };
  }

  readonly onDropped = (): void => {
    this.#hasDropped = true;
  };

  keep(line: number): void {
    this.#fates.set(line, KEPT);
  }

  async *dropped(spec: TableSpec<string>, ifBad: DroppedRows['reason']): AsyncGenerator<DroppedRows[]> {
    if (!this.#hasDropped) return;
    const reasonOf = (line: number): DroppedRows['reason'] =>
      this.#fates.get(line) === BAD ? ifBad : 'passedOver';
    // These cannot be split into cells, so they are nobody's.
    const broken: DroppedRows[] = [];
    const options: ReadOptions = {
      ...quietly(this.options),
      where: undefined,
      onBadRow: ({ line }) => broken.push({ reason: reasonOf(line), rows: 1 }),
    };
    yield* readTable(this.file, { ...spec, ids: [] }, options, ({ player, arm }, _, { line }) =>
      this.#fates.get(line) === KEPT
        ? undefined
        : { reason: reasonOf(line), rows: 1, player: nameIn(player), arm: nameIn(arm) },
    );
    yield broken;
  }
}
