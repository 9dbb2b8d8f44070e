import { count } from '../../analysis/count.ts';
import { findPlayer } from '../../operator/find.ts';
import { tidyId } from '../../operator/pasted.ts';
import type { RemoteGame } from '../../operator/remote-game.ts';
import { type Restriction, restrict } from '../../operator/restrictions.ts';
import { describeResult, percent, points, stateOfPlayer, whole } from '../../operator/wording.ts';
import type { Suspects } from '../../service/console/suspects.ts';
import type { LoggedOutcome } from '../../service/play/log-routes.ts';
import type { StoredPlayerView } from '../../service/play/store/player-view.ts';
import { connect, ifMore, minute, type Options, print, table } from './output.ts';

const DONE: Record<Restriction, string> = {
  exclude: 'Excluded',
  include: 'Included',
  ban: 'Banned',
  unban: 'Lifted the ban on',
};

function playerTable(players: readonly StoredPlayerView[]): string {
  return table(
    players,
    {
      Player: ({ id }) => id,
      State: stateOfPlayer,
      Rating: ({ rating }) => points(rating),
      Deviation: ({ deviation }) => points(deviation),
      Won: ({ wins }) => whole(wins),
      Lost: ({ losses }) => whole(losses),
      Done: ({ done }) => whole(done),
      Skipped: ({ skips }) => whole(skips),
    },
    'There are no such players.',
  );
}

/** A mistyped id is refused, or the wrong player would seem to have been dealt with. */
function requirePlayer(game: RemoteGame, given: string): Promise<StoredPlayerView> {
  return findPlayer(game, given).catch((error) => {
    throw new Error(`${tidyId(given)}: ${error.message}`);
  });
}

export async function listPlayers(options: Options & { state?: string; limit: number }): Promise<void> {
  const found = await connect(options).list<StoredPlayerView>(
    '/players',
    { state: options.state },
    options.limit,
  );
  found.items.sort((a, b) => b.rating - a.rating);
  print(options, found, playerTable(found.items), ifMore(found));
}

export async function listSuspects(options: Options): Promise<void> {
  const suspects = await connect(options).get<Suspects>('/suspects');
  const text = table(
    suspects.items,
    { Player: ({ id }) => id, Why: ({ signs }) => signs.map(({ reason }) => reason).join('; ') },
    'Nobody looks like a cheat.',
  );
  print(options, suspects, text, !suspects.complete && "Only some players' latest plays were read.");
}

export async function showPlayer(given: string, options: Options & { limit: number }): Promise<void> {
  const game = connect(options);
  const player = await requirePlayer(game, given);
  const log = await game.list<LoggedOutcome>('/outcomes', { player: player.id }, options.limit);
  const outcomes = log.items.sort((a, b) => b.sequence - a.sequence);
  const text = table(
    outcomes,
    {
      Outcome: ({ sequence }) => sequence,
      Received: ({ receivedAt }) => minute(receivedAt),
      Level: ({ level }) => level,
      Result: describeResult,
      Answer: ({ answer }) => answer,
      Forecast: ({ rated, forecast }) => (rated ? percent(forecast) : '–'),
      Rating: ({ after }) => points(after.rating),
      Reason: ({ reason }) => reason,
    },
    'They have no outcomes yet.',
  );
  print(options, { ...player, outcomes }, playerTable([player]), text, ifMore(log));
}

export async function restrictPlayers(
  restriction: Restriction,
  given: string[],
  options: Options,
): Promise<void> {
  const game = connect(options);
  const ids: string[] = [];
  for (const text of given) {
    const { id, banned } = await requirePlayer(game, text);
    if (banned && restriction === 'include')
      throw new Error(`${id} is banned; use \`levelmatch players unban\``);
    ids.push(id);
  }
  const items = await restrict(game, restriction, ids);
  const isLimit = restriction === 'ban' || restriction === 'exclude';
  print(
    options,
    { items },
    `${DONE[restriction]} ${count(items.length, 'player')}.${isLimit ? ' To take out what they have already done, run `levelmatch void --player ID` and `levelmatch rebuild`.' : ''}`,
  );
}

export async function erasePlayer(given: string, options: Options): Promise<void> {
  const game = connect(options);
  const { id } = await requirePlayer(game, given);
  await game.delete('/players', { id });
  print(options, { erased: id }, `Erased ${id}.`);
}
