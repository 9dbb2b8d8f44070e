// A spreadsheet runs a cell that starts with = + - or @, and our reader trims cells. An apostrophe at the
// endangered end stops both. Text that already has apostrophes there gets one more, so the escape can be undone.
const UNSAFE_START = /^'*[=+\-@\s]/;
const UNSAFE_END = /\s'*$/;
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?$/;
const ROUNDED = /^\d([.,]\d+)?(E\+(1[1-9]|[2-9]\d)|e\+(1[1-9]|20))$/;
const APOSTROPHE = "'".charCodeAt(0);

/** What a spreadsheet or a data frame makes of an id of 12 digits or more, such as 7.65612E+16. */
export function looksRounded(text: string): boolean {
  // Most ids are settled by their second character.
  const second = text[1];
  return (second === '.' || second === ',' || second === 'E' || second === 'e') && ROUNDED.test(text);
}

/** Text that only looks rounded is escaped too, so that the reader can tell it from the real thing. */
function hasUnsafeStart(text: string): boolean {
  return UNSAFE_START.test(text) || looksRounded(text.replace(/^'+/, ''));
}

export function escapeText(text: string): string {
  const start = hasUnsafeStart(text) && !NEGATIVE_NUMBER.test(text) ? "'" : '';
  return start + text + (UNSAFE_END.test(text) ? "'" : '');
}

export function unescapeText(cell: string): string {
  const start = cell.charCodeAt(0) === APOSTROPHE && hasUnsafeStart(cell);
  const end = cell.charCodeAt(cell.length - 1) === APOSTROPHE && UNSAFE_END.test(cell);
  return start || end ? cell.slice(start ? 1 : 0, end ? -1 : undefined) : cell;
}
