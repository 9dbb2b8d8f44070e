import type { Outcome } from '../../core/outcome.ts';
import type { Place } from '../table/parse-table.ts';
import type { ReadOptions, TableOptions } from '../table/types.ts';

/** Unlike the API, a log may have an `answer` beside a win or a loss. */
export type LoggedOutcome = Outcome & { time?: number | undefined };

/** What the service noted of an outcome in one of our exports. */
export interface Recorded {
  receivedAt: number;
  sequence: number;
  /** False for a win or a loss in the tutorial. */
  rated: boolean;
  /** It was sent as `done`, and has the result of its grade. */
  graded: boolean;
  /** It is an answer that the service did not count, such as a guest's to a task that they were not offered. */
  ignored: boolean;
}

export interface LogRow {
  place: Place;
  outcome: LoggedOutcome;
  skills: string[] | undefined;
  arm: string | undefined;
  segment: string | undefined;
  /** The player was excluded at the time. */
  excluded: true | undefined;
  recorded: Recorded | undefined;
  /** The time as the file has it, with `keepsTimeCells`. */
  timeCell?: unknown;
}

/** What the user can say about a log. */
export interface LogChoices extends TableOptions {
  /** `time`, the default, sorts a log that has times. `any` is for work that rates nothing. */
  order?: 'time' | 'file' | 'any' | undefined;
  /** The file's own words for results, separated by commas. With any, rows that have other words are passed over. */
  result?: Readonly<Record<string, string>> | undefined;
}

export interface LogOptions extends LogChoices, ReadOptions {
  /** Goes into the ids that are made, to tell this file's rows from another's identical ones. */
  source?: string | undefined;
  /** Marks the ids that are made for rows with no time of day as this file's. */
  fileName?: string | undefined;
  /**
   * What a row with no id gets. `hash`, the default, is the same in every copy of the file, but takes memory for
   * each distinct row. `empty` is free, and suits work that stores no ids.
   */
  missingIds?: 'hash' | 'empty';
  keepsTimeCells?: boolean;
  /** Told of each row that is dropped because it repeats an earlier one, id and all. */
  onRepeat?: (() => void) | undefined;
}
