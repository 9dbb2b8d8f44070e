import { sum } from 'd3-array';
import type { CalibrationBin, FlaggedLevel, Overview } from '../../service/console/schema.ts';
import { byId, element, setText } from './dom.ts';
import { counted, percent, scope, whole } from './format.ts';

export interface Status {
  pending: number;
  deadLetters: number;
}

function tile(name: string, value: string, detail: string, alarm = false): HTMLElement {
  return element(
    'div',
    { className: alarm ? 'tile alarm' : 'tile' },
    element('dt', {}, name),
    element('dd', { className: 'value' }, value),
    element('dd', { className: 'detail' }, detail),
  );
}

function countTile(name: string, { items, complete }: Overview['players']): HTMLElement {
  return tile(
    name,
    whole(items.length) + (complete ? '' : '+'),
    complete ? 'in all' : 'figures use a sample',
  );
}

function winRateTile({ items, complete }: Overview['calibration']): HTMLElement {
  const outcomes = sum(items.map((bin) => bin.outcomes));
  if (outcomes === 0) return tile('Win rate', '–', 'no outcomes yet');
  const overall = (rate: keyof CalibrationBin): string =>
    percent(sum(items.map((bin) => bin[rate] * bin.outcomes)) / outcomes);
  return tile(
    'Win rate',
    overall('observed'),
    `${overall('forecast')} forecast${complete ? '' : ', in a sample'}`,
  );
}

export function showTiles({ players, levels, picks, calibration }: Overview, status: Status): void {
  const fitted = picks.items.filter(({ fit }) => fit === 'fits').length;
  byId('tiles').replaceChildren(
    countTile('Players', players),
    countTile('Levels', levels),
    winRateTile(calibration),
    tile(
      'Next level fits',
      picks.items.length > 0 ? percent(fitted / picks.items.length) : '–',
      `of ${scope(picks.items.length, 'player', picks.complete)}`,
    ),
    tile('Pending', whole(status.pending), 'messages, all games'),
    tile('Dead letters', whole(status.deadLetters), 'messages, all games', status.deadLetters > 0),
  );
}

function poolProgress(pool: string, levels: FlaggedLevel[]): HTMLElement {
  const wanted = sum(levels.map(({ retireAfter = 0 }) => retireAfter));
  // Results beyond a level's target bring no other level nearer to its own.
  const gathered = sum(levels.map((level) => Math.min(level.results, level.retireAfter ?? 0)));
  const retired = levels.filter((level) => level.retired).length;
  return element(
    'div',
    { className: 'pool' },
    element('strong', {}, pool),
    `${whole(retired)} of ${counted(levels.length, 'level')} retired`,
    element('progress', { max: wanted, value: gathered, ariaLabel: pool }),
    element('span', { className: 'note' }, `${whole(gathered)} of ${counted(wanted, 'result')}`),
  );
}

export function showRetirement({ levels }: Overview): void {
  const retiring = levels.items.filter(
    ({ retireAfter, active, retired }) => retireAfter && (active || retired),
  );
  const pools = [...new Set(retiring.map(({ pool }) => pool))].sort();
  setText(
    'retirement-note',
    retiring.length === 0
      ? `No level${levels.complete ? '' : ' in the sample'} has a retireAfter.`
      : `From ${scope(retiring.length, 'level', levels.complete)} with a retireAfter.`,
  );
  byId('retirement').replaceChildren(
    ...pools.map((pool) =>
      poolProgress(
        pool,
        retiring.filter((level) => level.pool === pool),
      ),
    ),
  );
}
