import { areaY, dot, line } from '@observablehq/plot';
import type { PlayerView } from '../../core/engine/views.ts';
import type { Result } from '../../core/outcome.ts';
import type { Rating } from '../../core/rating/model.ts';
import { draw, erase, tone } from './chart.ts';
import { setText } from './dom.ts';
import { percent, points, scope, whole } from './format.ts';
import { ApiError, read, type Session } from './session.ts';

interface Logged {
  sequence: number;
  level: string;
  result: Result;
  /** An answer to gold is rated as this. */
  verdict?: Result;
  before: Rating;
  after: Rating;
  against: Rating;
  forecast: number;
  rated: boolean;
}

export interface Trajectory {
  player: PlayerView;
  log: { items: Logged[]; cursor?: string };
}

const MAX_OUTCOMES = 500;
const MAX_TICKS = 8;

export async function readTrajectory(session: Session, id: string): Promise<Trajectory | undefined> {
  try {
    const [player, log] = await Promise.all([
      read<PlayerView>(session, '/players', { id }),
      read<Trajectory['log']>(session, '/outcomes', { player: id, limit: String(MAX_OUTCOMES) }),
    ]);
    return { player, log };
  } catch (error) {
    if (error instanceof ApiError && [404, 410].includes(error.status)) return undefined;
    throw error;
  }
}

export function showNoTrajectory(reason: string): void {
  setText('player-note', reason);
  erase('trajectory');
}

export function showTrajectory({ player, log: { items, cursor } }: Trajectory): void {
  const { id, rating, deviation, wins, losses } = player;
  setText(
    'player-note',
    `${id} is rated ${points(rating)} ± ${points(deviation)}, with ${whole(wins)} won and ${whole(losses)} lost. ` +
      `From ${scope(items.length, 'outcome', !cursor)}.`,
  );
  const path = [
    ...items.slice(0, 1).map(({ sequence, before }) => ({ sequence: sequence - 1, ...before })),
    ...items.map(({ sequence, after }) => ({ sequence, ...after })),
  ];
  draw('trajectory', {
    height: 280,
    marginLeft: 44,
    ariaLabel: "The player's rating after each outcome, and the levels that they played",
    x: { label: 'Outcome', tickFormat: 'd', ticks: Math.min(MAX_TICKS, items.length) },
    y: { label: 'Rating', tickFormat: 'd', grid: true },
    marks: [
      areaY(path, {
        x: 'sequence',
        y1: (point: Rating) => point.rating - point.deviation,
        y2: (point: Rating) => point.rating + point.deviation,
        fill: tone('players'),
        fillOpacity: 0.13,
      }),
      line(path, { x: 'sequence', y: 'rating', stroke: tone('players'), strokeWidth: 2 }),
      dot(items, {
        x: 'sequence',
        y: ({ against }: Logged) => against.rating,
        r: items.length > 100 ? 2 : 4,
        fill: ({ rated, result, verdict }: Logged) =>
          rated ? tone((verdict ?? result) === 'win' ? 'fits' : 'tooHard') : tone('muted'),
        title: ({ level, result, verdict, forecast }: Logged) =>
          `${level}\n${verdict ?? result}, ${percent(forecast)} forecast`,
        tip: true,
      }),
    ],
  });
}
