import Papa from 'papaparse';
import type { ColumnFinder, Placed } from './columns.ts';
import { unescapeText } from './escape.ts';
import { MAX_ROW_LENGTH } from './text.ts';
import type { Cells, RawRow, RowSource } from './types.ts';

const SEPARATORS = [',', ';', '\t', '|'];
const MAX_LINES_ABOVE_HEADER = 50;
const QUOTE_AFTER_SPACE = /^ +"/;

interface Layout<Column extends string> {
  delimiter: string;
  newline: '\n' | '\r';
  header: string[];
  placed: Placed<Column>[];
  /** The header's line, and where in the text the next one starts. */
  line: number;
  end: number;
}

/** The parser takes a quote that follows a space, as in `a, "b,c"`, for text. This puts such cells together. */
function joinPaddedQuotes(pieces: string[], delimiter: string): string[] {
  if (!pieces.some((piece) => QUOTE_AFTER_SPACE.test(piece))) return pieces;
  const cells: string[] = [];
  let open: string[] = [];
  let quotes = 0;
  for (const piece of pieces) {
    if (open.length === 0 && !QUOTE_AFTER_SPACE.test(piece)) {
      cells.push(piece);
      continue;
    }
    open.push(piece);
    quotes += piece.split('"').length - 1;
    if (quotes % 2 === 1) continue;
    const cell = open.join(delimiter).trim();
    cells.push(cell.endsWith('"') ? cell.slice(1, -1).replaceAll('""', '"') : cell);
    open = [];
  }
  return cells.concat(open);
}

/** The header is the line, and its separator the one, that gives the most of the wanted columns. */
function findLayout<Column extends string>(head: string, finder: ColumnFinder<Column>): Layout<Column> {
  // The CR of a CRLF is trimmed like any padding, so a file may mix CRLF and LF.
  const newline = /^[^\n]*\r[^\r\n]/.test(head) || !head.includes('\n') ? '\r' : '\n';
  const declared = /^"?sep=(.)/i.exec(head)?.[1];
  let best: Layout<Column> | undefined;
  let bestScore = -1;
  let end = 0;
  for (const [index, text] of head.split(newline, MAX_LINES_ABOVE_HEADER + 1).entries()) {
    end += text.length + 1;
    for (const delimiter of declared ? [declared] : SEPARATORS) {
      const pieces = Papa.parse<string[]>(text.trimEnd(), { delimiter, newline }).data[0] ?? [];
      const header = joinPaddedQuotes(pieces, delimiter);
      const placed = finder.place(header);
      // With no column found, a line that splits is the better one to quote in the error.
      const score = placed.length + (header.length > 1 ? 0.5 : 0);
      if (score <= bestScore) continue;
      best = { delimiter, newline, header, placed, line: index + 1, end };
      bestScore = score;
    }
  }
  const fault = finder.fault(best?.header ?? [], 'file');
  if (fault || !best) throw new Error(fault);
  return best;
}

const isFilled = (cell: string): boolean => cell.trim() !== '';
/** What ends a table that was copied from Markdown. */
const isCodeFence = (cells: string[]): boolean => cells.length === 1 && cells[0]?.trim() === '```';

function toRow<Column extends string>(
  texts: string[],
  line: number,
  { header, placed }: Layout<Column>,
): RawRow<Column> {
  const cells: Cells<Column> = {};
  for (const { column, index } of placed) {
    const text = texts[index]?.trim();
    cells[column] = text ? unescapeText(text) : undefined;
  }
  const overflows = texts.length > header.length && texts.slice(header.length).some(isFilled);
  const fault = overflows
    ? `${texts.length} cells under ${header.length} columns; a cell that holds the separator needs quotes`
    : undefined;
  return { line, cells, fault };
}

async function* readBatches<Column extends string>(
  chunks: AsyncIterable<string>,
  layout: Layout<Column>,
): AsyncGenerator<RawRow<Column>[]> {
  const { delimiter, newline } = layout;
  // Papa's stream interface gives no line numbers and waits for a closing quote without limit.
  // Its so-called fast mode is the slower one in Node.
  const parser = new Papa.Parser({ delimiter, newline, fastMode: false });
  let line = layout.line + 1;
  let pending = '';

  const takeRows = (moreToCome: boolean): RawRow<Column>[] => {
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(pending, 0, moreToCome);
    const hasQuotes = pending.includes('"');
    const hasPaddedQuotes = hasQuotes && pending.includes(' "');
    const misquoted = new Set(errors.map(({ row }) => row));
    const rows: RawRow<Column>[] = [];
    for (const [index, pieces] of data.entries()) {
      const first = line++;
      if (hasQuotes) {
        for (const piece of pieces) if (piece.includes(newline)) line += piece.split(newline).length - 1;
      }
      if (hasQuotes && misquoted.has(index)) {
        const last = first + pieces.join('').trimEnd().split(newline).length - 1;
        const reach = last > first ? `, and takes in the lines up to ${last}` : '';
        rows.push({ line: first, cells: {}, fault: `a quote is not closed at the end of its cell${reach}` });
      } else if (pieces.some(isFilled) && !isCodeFence(pieces)) {
        rows.push(toRow(hasPaddedQuotes ? joinPaddedQuotes(pieces, delimiter) : pieces, first, layout));
      }
    }
    pending = pending.slice(meta.cursor);
    return rows;
  };

  let skip = layout.end;
  for await (const chunk of chunks) {
    pending += chunk.slice(skip);
    skip = 0;
    yield takeRows(true);
    if (pending.length > MAX_ROW_LENGTH) {
      throw new Error(`the row at line ${line} is over ${MAX_ROW_LENGTH} characters; is a quote left open?`);
    }
  }
  pending += newline;
  yield takeRows(false);
}

export function csvRows<Column extends string>(
  head: string,
  chunks: AsyncIterable<string>,
  finder: ColumnFinder<Column>,
): RowSource<Column> {
  const layout = findLayout(head, finder);
  return { unit: 'line', separator: layout.delimiter, batches: readBatches(chunks, layout) };
}
