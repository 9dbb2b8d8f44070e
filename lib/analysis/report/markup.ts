/** HTML that is safe as it stands. Only `html` and the figures make it. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === undefined || content === false) return '';
  if (typeof content === 'object') return content.map(render).join('');
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template in which every value is text, unless it is `Markup`. */
export function html(strings: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(String.raw({ raw: strings }, ...values.map(render)));
}

/** The first `textColumns` are set to the left, and the rest as numbers. */
export function table(
  header: readonly string[],
  rows: readonly (readonly Content[])[],
  textColumns = 1,
): Markup {
  const kind = (column: number): string => (column < textColumns ? 'text' : 'number');
  // Only a long word may be broken, or a narrow table would break them all.
  const head = header.map(
    (name, column) =>
      html`<th scope="col" class="${kind(column)}${/\S{12}/.test(name) && ' long'}">${name}</th>`,
  );
  const body = rows.map(
    (row) => html`<tr>${row.map((cell, column) => html`<td class="${kind(column)}">${cell}</td>`)}</tr>\n`,
  );
  return html`<div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>\n${body}</tbody></table></div>`;
}

const COLUMNS_ON_PAPER = 7;

/** A table with a column for each arm. Paper cannot scroll, so it is cut into several that each repeat the first column. */
export function wideTable(header: readonly string[], rows: readonly (readonly Content[])[]): Markup {
  const parts = Math.ceil((header.length - 1) / COLUMNS_ON_PAPER);
  const size = Math.ceil((header.length - 1) / parts);
  const cut = <Cell>(row: readonly Cell[], part: number): Cell[] =>
    row.filter((_, column) => column === 0 || Math.floor((column - 1) / size) === part);
  return html`${Array.from({ length: parts }, (_, part) =>
    table(
      cut(header, part),
      rows.map((row) => cut(row, part)),
    ),
  )}`;
}
