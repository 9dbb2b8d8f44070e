import type { FlaggedLevel, Overview } from '../../service/console/schema.ts';
import { byId, element, setText } from './dom.ts';
import { percent, points, scope, whole } from './format.ts';

interface Column {
  name: string;
  className?: 'number';
  sortBy(level: FlaggedLevel): string | number;
  cell(level: FlaggedLevel): Node | string;
}

const BADGES = {
  tooHard: 'too hard',
  tooEasy: 'too easy',
  starved: 'starved',
  changed: 'changed',
  retired: 'retired',
  withdrawn: 'withdrawn',
};

function badges({ flags, retired, active }: FlaggedLevel): Node {
  const kinds: (keyof typeof BADGES)[] = [...flags];
  if (retired) kinds.push('retired');
  if (!active) kinds.push('withdrawn');
  return element(
    'span',
    {},
    ...kinds.map((kind) => element('span', { className: `badge ${kind}` }, BADGES[kind])),
  );
}

function numeric(
  name: string,
  sortBy: (level: FlaggedLevel) => number,
  format: (value: number) => string,
): Column {
  return { name, className: 'number', sortBy, cell: (level) => format(sortBy(level)) };
}

const FLAGS: Column = { name: 'Flags', sortBy: ({ flags }) => flags.length, cell: badges };
const COLUMNS: Column[] = [
  { name: 'Level', sortBy: ({ id }) => id, cell: ({ id }) => element('span', { title: id }, id) },
  FLAGS,
  numeric('Rating', ({ rating }) => rating, points),
  numeric('Deviation', ({ deviation }) => deviation, points),
  {
    ...numeric('Results', ({ results }) => results, whole),
    cell: (level) => whole(level.results) + (level.retireAfter ? ` of ${whole(level.retireAfter)}` : ''),
  },
  numeric(
    'Won',
    ({ wins, losses }) => (wins + losses > 0 ? wins / (wins + losses) : -1),
    (rate) => (rate < 0 ? '–' : percent(rate)),
  ),
  numeric('Skips', ({ skips }) => skips, whole),
  { name: 'Pool', sortBy: ({ pool }) => pool, cell: ({ pool }) => pool },
];

const collator = new Intl.Collator('en', { numeric: true });
const compare = (a: string | number, b: string | number): number =>
  typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(String(a), String(b));

/** The sampled levels, filtered and sorted in the page. */
export class LevelTable {
  readonly #query = byId<HTMLInputElement>('level-query');
  readonly #flag = byId<HTMLSelectElement>('level-flag');
  #levels: FlaggedLevel[] = [];
  #sample: Overview['levels'] = { items: [], complete: true };
  #lookedUp: string | undefined;
  #order = { column: FLAGS, sign: -1 };

  constructor() {
    byId('level-search').addEventListener('input', () => this.#render());
    byId('level-columns').append(...COLUMNS.map((column) => this.#heading(column)));
  }

  /** What has been typed, if it may be the id of a level outside the sample. */
  get missingId(): string | undefined {
    const { value } = this.#query;
    return value && !this.#sample.complete && !this.#sample.items.some(({ id }) => id === value)
      ? value
      : undefined;
  }

  show({ levels, level }: Overview, lookedUp: string | undefined): void {
    this.#sample = levels;
    this.#levels = level ? [level, ...levels.items.filter(({ id }) => id !== level.id)] : levels.items;
    this.#lookedUp = lookedUp;
    this.#render();
  }

  #heading(column: Column): HTMLElement {
    const onclick = (): void => {
      this.#order = { column, sign: this.#order.column === column ? -this.#order.sign : 1 };
      this.#render();
    };
    const button = element('button', { type: 'button', onclick }, column.name);
    return element('th', { scope: 'col', className: column.className ?? '' }, button);
  }

  #render(): void {
    const text = this.#query.value.trim().toLowerCase();
    const flag = this.#flag.value;
    const { column, sign } = this.#order;
    const rows = this.#levels
      .filter(({ id, pool, skills }) =>
        [id, pool, ...skills].some((name) => name.toLowerCase().includes(text)),
      )
      .filter(({ flags }) => !flag || flags.some((name) => name === flag))
      .sort((a, b) => sign * compare(column.sortBy(a), column.sortBy(b)) || b.rating - a.rating);

    for (const [index, heading] of Array.from(byId('level-columns').children).entries()) {
      const direction = sign > 0 ? 'ascending' : 'descending';
      heading.ariaSort = COLUMNS[index] === column ? direction : null;
    }
    byId('level-rows').replaceChildren(
      ...rows.map((level) =>
        element(
          'tr',
          {},
          ...COLUMNS.map(({ className = '', cell }) => element('td', { className }, cell(level))),
        ),
      ),
    );
    const { items, complete } = this.#sample;
    setText(
      'levels-note',
      `Showing ${whole(rows.length)} of ${scope(items.length, 'level', complete)}. ${this.#hint()}`,
    );
  }

  #hint(): string {
    const id = this.missingId;
    if (id === undefined) {
      return "Too hard or too easy: for every player above. Starved: under a fifth of its pool's average results.";
    }
    if (id !== this.#lookedUp) return 'Press Enter to look for this exact id among all levels.';
    return this.#levels.some((level) => level.id === id)
      ? 'Found by its id.'
      : 'No level has exactly this id.';
  }
}
