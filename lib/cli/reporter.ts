import { SingleBar } from 'cli-progress';
import { sum } from 'd3-array';
import { count } from '../analysis/count.ts';
import type { BadRow, ReadOptions } from '../analysis/table/types.ts';

const MAX_BAD_ROWS_IN_JSON = 100;
const CLEAR_LINE = '\r\x1b[2K';

export { count };

/** A message can quote a file, whose control characters must not reach the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ');
}

/** What a command tells its user: progress and bad rows on stderr as they come, then the result on stdout. */
export class Reporter {
  readonly #json: boolean;
  readonly #firstBadRows: BadRow[] = [];
  readonly #passedOver = new Map<string, number>();
  #badRows = 0;
  #bar: SingleBar | undefined;

  constructor({ json = false }: { json?: boolean | undefined }) {
    this.#json = json;
  }

  /** Runs `work` under a progress bar, which shows on a terminal only. */
  async withProgress<Result>(
    label: string,
    work: (onProgress: (share: number) => void) => Promise<Result>,
  ): Promise<Result> {
    const format = `${label} {bar} {percentage}% {duration_formatted}`;
    const bar = process.stderr.isTTY
      ? new SingleBar({ format, barsize: 30, clearOnComplete: true, linewrap: true, forceRedraw: true })
      : undefined;
    this.#bar = bar;
    bar?.start(1, 0);
    try {
      return await work((share) => bar?.update(share));
    } finally {
      bar?.stop();
      this.#bar = undefined;
    }
  }

  readonly onBadRow = (row: BadRow): void => {
    if (++this.#badRows <= MAX_BAD_ROWS_IN_JSON) this.#firstBadRows.push(row);
    const reason = printable(row.reason);
    console.error(`${this.#bar ? CLEAR_LINE : ''}${row.file}: ${row.unit} ${row.line}: ${reason}`);
  };

  readonly onPassedOver = (reason: string): void => {
    this.#passedOver.set(reason, (this.#passedOver.get(reason) ?? 0) + 1);
  };

  /** A command's options as those of a reader that reports here. */
  reading<Options extends object>(options: Options): Options & ReadOptions {
    return { ...options, onBadRow: this.onBadRow, onPassedOver: this.onPassedOver, warn: this.warn };
  }

  warn(message: string): void {
    console.error(`warning: ${printable(message)}`);
  }

  /** Prints the result, then fails if any row was left out of it. */
  finish(result: object, sentence: string): void {
    const passedOver = sum(this.#passedOver.values());
    const reasons = Array.from(this.#passedOver, ([reason, rows]) => `${count(rows, 'row')} ${reason}`);
    const json = { ...result, passedOver, badRows: this.#badRows, firstBadRows: this.#firstBadRows };
    const text = passedOver > 0 ? `${sentence}\nPassed over ${reasons.join(', and ')}.` : sentence;
    console.log(this.#json ? JSON.stringify(json) : text);
    if (this.#badRows > 0) throw new Error(`left out ${count(this.#badRows, 'bad row')}`);
  }
}
