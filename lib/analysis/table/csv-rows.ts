import Papa from 'papaparse';
import { LIST_SEPARATOR, quote, readList } from './cells.ts';
import { MAX_ROW_LENGTH } from './chunks.ts';
import type { ColumnFinder, Placed } from './columns.ts';
import { looksRounded, unescapeText } from './escape.ts';
import { foldName, isBrokenJson, reach } from './paths.ts';
import type { Cells, RawRow, RowSource } from './types.ts';

const SEPARATORS = [',', ';', '\t', '|'];
const MAX_LINES_ABOVE_HEADER = 50;
const QUOTE_AFTER_SPACE = /^ +"/;
/** DataShop quotes nothing, so a quote that a student typed must not open a cell. */
const UNQUOTED_FORMAT = /(^|\t)Anon Student Id\t/;

interface Layout<Column extends string> {
  delimiter: string;
  newline: '\n' | '\r';
  usesQuotes: boolean;
  /** The lines above the header, as cells. */
  titles: string[][];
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
  const lines = head.split(newline, MAX_LINES_ABOVE_HEADER + 1);
  const split = (text: string, delimiter: string): string[] =>
    joinPaddedQuotes(Papa.parse<string[]>(text.trimEnd(), { delimiter, newline }).data[0] ?? [], delimiter);
  for (const [index, text] of lines.entries()) {
    end += text.length + 1;
    for (const delimiter of declared ? [declared] : SEPARATORS) {
      const header = split(text, delimiter);
      const placed = finder.place(header);
      // With no column found, a line that splits is the better one to quote in the error.
      const score = placed.length + (header.length > 1 ? 0.5 : 0);
      if (score <= bestScore) continue;
      const usesQuotes = !UNQUOTED_FORMAT.test(text);
      const titles = lines.slice(0, index).map((title) => split(title, delimiter));
      best = { delimiter, newline, usesQuotes, titles, header, placed, line: index + 1, end };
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

/** Files that were joined end to end repeat their byte-order mark, which hides a quote from the parser. */
function bare(cell: string): string {
  const text = cell.trim();
  return text[0] === '"' && text.endsWith('"') ? text.slice(1, -1) : text;
}

/** A spreadsheet that saves DataShop's file again does quote some cells. */
const unquote = (cell: string): string => (/^".*"\s*$/s.test(cell) ? bare(cell).replaceAll('""', '"') : cell);
const signature = (cells: readonly string[]): string => cells.map(bare).filter(Boolean).join('\n');

/**
 * Makes a function that tells whether a row repeats the header or a title above it, as in files that were joined.
 * The rows below a header whose columns are in another order are read by that one.
 */
function createHeaderWatch<Column extends string>(
  layout: Layout<Column>,
  finder: ColumnFinder<Column>,
): (texts: string[]) => boolean {
  const titles = new Set(layout.titles.map(signature));
  const names = new Set(layout.header.map(foldName).filter(Boolean));
  const firsts = [...layout.header, ...layout.titles.map(([first = '']) => first)].map(bare);
  const openers = new Set(firsts.flatMap((name) => [name.toLowerCase(), foldName(name)]));
  const lengths = new Set(Array.from(openers, ({ length }) => length));
  return (texts) => {
    const first = bare(texts[0] ?? '');
    if (!lengths.has(first.length) || !openers.has(first.toLowerCase())) return false;
    if (titles.has(signature(texts))) return true;
    const header = texts.map(bare);
    const shared = new Set(header.map(foldName).filter((name) => names.has(name)));
    const isHeader = shared.size * 2 > header.filter(Boolean).length && !finder.fault(header, 'file');
    if (isHeader) Object.assign(layout, { header, placed: finder.place(header) });
    return isHeader;
  };
}

/** The items of a column that is repeated, as one cell. */
function gather(column: string, texts: readonly string[], indexes: readonly number[]): string | undefined {
  const items = indexes.flatMap((index) => readList(column, unescapeText(texts[index]?.trim() ?? '')) ?? []);
  return items.length > 0 ? items.join(LIST_SEPARATOR) + LIST_SEPARATOR : undefined;
}

function toRow<Column extends string>(
  texts: string[],
  line: number,
  { header, placed }: Layout<Column>,
): RawRow<Column> {
  const cells: Cells<Column> = {};
  let fault: string | undefined;
  for (const { column, index, path, repeats, isId } of placed) {
    const text = texts[index]?.trim();
    if (repeats) cells[column] = gather(column, texts, repeats);
    else if (!text) cells[column] = undefined;
    else if (!path) cells[column] = unescapeText(text);
    else {
      cells[column] = reach(text, path);
      if (cells[column] === undefined && isBrokenJson(text))
        fault = `${header[index]?.trim()}: must be valid JSON, not ${quote(text)}`;
    }
    if (isId && text && looksRounded(text))
      fault = `${column}: ${quote(text)} is a long number that a spreadsheet has rounded; go back to the original file, and open this column as text`;
  }
  if (texts.length > header.length && texts.slice(header.length).some(isFilled))
    fault = `${texts.length} cells under ${header.length} columns; a cell that holds the separator needs quotes`;
  return { line, cells, fault };
}

async function* readBatches<Column extends string>(
  chunks: AsyncIterable<string>,
  layout: Layout<Column>,
  finder: ColumnFinder<Column>,
): AsyncGenerator<RawRow<Column>[]> {
  const { delimiter, newline, usesQuotes } = layout;
  const isHeading = createHeaderWatch(layout, finder);
  // Papa's stream interface gives no line numbers and waits for a closing quote without limit.
  // Its so-called fast mode, which knows no quotes, is the slower one in Node.
  const parser = new Papa.Parser({ delimiter, newline, fastMode: !usesQuotes });
  let line = layout.line + 1;
  let pending = '';

  const takeRows = (moreToCome: boolean): RawRow<Column>[] => {
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(pending, 0, moreToCome);
    const hasQuotes = usesQuotes && pending.includes('"');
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
        let texts = hasPaddedQuotes ? joinPaddedQuotes(pieces, delimiter) : pieces;
        if (!usesQuotes) texts = texts.map(unquote);
        if (!isHeading(texts)) rows.push(toRow(texts, first, layout));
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
  return { unit: 'line', separator: layout.delimiter, batches: readBatches(chunks, layout, finder) };
}
