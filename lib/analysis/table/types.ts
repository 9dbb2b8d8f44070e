/** What a command wants from a table. Columns that it does not name are ignored. */
export interface TableSpec<Column extends string> {
  /** Each column, with the other names that it may go by. */
  columns: Record<Column, readonly string[]>;
  required: readonly Column[];
  /** Sets of columns, of which a file needs one. An error names the first. */
  oneOf?: readonly (readonly Column[])[];
  /** Says which column a name that is none of the above was probably meant for. Such a name stops the run. */
  resembles?: (foldedName: string) => Column | undefined;
  /** The columns whose cells are refused if a spreadsheet has rounded them. */
  ids?: readonly Column[];
  /** The columns that a CSV file may have several times. Their cells are gathered. */
  lists?: readonly Column[];
  /** The columns that hold numbers or times. They show how the file writes those. */
  numbers?: readonly Column[];
  times?: readonly Column[];
  /** The numbers that run into thousands, so that 1.500 cannot be assumed to have a decimal point. */
  large?: readonly Column[];
  /** The key that holds the rows when the file is one JSON object. */
  list?: string;
}

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export const TIME_UNITS = [
  ...['ns', 'us', 'ms', 's', 'minutes', 'hours', 'days'],
  ...['spreadsheet', 'julian', 'ticks', 'compact', 'elapsed', 'mixed'],
] as const;
export type TimeUnit = (typeof TIME_UNITS)[number];

/** Keeps the rows whose cell is one of `values`, or with `negated` the others. */
export interface Condition {
  name: string;
  values: readonly string[];
  negated: boolean;
}

/** What the user can say about a file that it does not say itself. */
export interface TableOptions {
  /** The file's own name for a column, or a path such as a.b.c. An empty name leaves that column unread. */
  column?: Readonly<Record<string, string>> | undefined;
  decimal?: 'point' | 'comma' | undefined;
  dates?: DateOrder | undefined;
  /** What a time that is no date counts. */
  times?: TimeUnit | undefined;
  /** The date that such times count from, if not 1970. */
  start?: string | undefined;
  encoding?: string | undefined;
  where?: readonly Condition[] | undefined;
}

export interface BadRow {
  file: string;
  /** Where the row starts, from 1. In a JSON document, its place in the list. */
  line: number;
  unit: 'line' | 'item';
  reason: string;
}

export interface ReadOptions extends TableOptions {
  /** Told of each row that cannot be read. Reading goes on unless it throws. */
  onBadRow(row: BadRow): void;
  /** Told of each row that is left out for a good reason, such as being a hint. There are few reasons. */
  onPassedOver?: ((reason: string) => void) | undefined;
  warn?: ((message: string) => void) | undefined;
  /** What goes before a column's name in `--column`, for a command's second file. */
  columnPrefix?: string | undefined;
  /** Told the share of the file that has been read, from 0 to 1. */
  onProgress?: ((share: number) => void) | undefined;
}

/** Text from CSV, and any value from JSON. An empty cell is undefined, and a column that is absent has no key. */
export type Cells<Column extends string> = Partial<Record<Column, unknown>>;

export interface RawRow<Column extends string> {
  line: number;
  cells: Cells<Column>;
  /** Why the row could not be split into cells. */
  fault: string | undefined;
}

/** One format's view of a file. */
export interface RowSource<Column extends string> {
  unit: BadRow['unit'];
  /** Only CSV has one. */
  separator?: string;
  batches: AsyncIterable<RawRow<Column>[]>;
}
