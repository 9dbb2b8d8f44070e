import { hashText } from '../random.ts';
import { fitOf, type RoundFit } from './fit.ts';
import { type Conditions, canTake, freeSeats } from './requirements.ts';
import type { MatchingSettings } from './settings.ts';
import {
  groupsApart,
  type MatchGroup,
  matchGroupOf,
  reachAfter,
  sharingReach,
  skillScale,
} from './skill-groups.ts';
import { joinLineups, type Lineup, lineupOf, type OpenRound, type Traits } from './traits.ts';

/** A ticket: one player, or a party that stays together. */
export interface Seeker extends Conditions {
  /** When it began to wait, in milliseconds. */
  since: number;
  party: readonly Traits[];
}

export interface Placement<Ticket, Round> {
  ticket: Ticket;
  round: Round;
  /** With the roster as it stood, those placed before it in the same batch included. */
  fit: RoundFit;
}

/** A ticket, with what is worked out once for a batch. */
interface Entry<Ticket> {
  ticket: Ticket;
  lineup: Lineup;
  group: MatchGroup;
  reach: number;
}

/** A round, with those whom the batch has given it so far. */
interface Host<Round> extends OpenRound {
  round: Round;
  group: MatchGroup;
}

interface Pair<Ticket, Round> {
  entry: Entry<Ticket>;
  host: Host<Round>;
  fit: RoundFit;
  /** Lower is better, and each number breaks the ties of the one before. */
  rank: number[];
}

function byRank(a: { rank: number[] }, b: { rank: number[] }): number {
  const at = a.rank.findIndex((value, index) => value !== b.rank[index]);
  return at < 0 ? 0 : (a.rank[at] as number) - (b.rank[at] as number);
}

function best<Option extends { rank: number[] }>(options: Iterable<Option | undefined>): Option | undefined {
  let found: Option | undefined;
  for (const option of options) if (option && (!found || byRank(option, found) < 0)) found = option;
  return found;
}

function skillGap(settings: MatchingSettings, party: Lineup, roster: Lineup): number {
  if (party.skill === undefined || roster.skill === undefined) return party.skill === roster.skill ? 0 : 1;
  return Math.abs(skillScale(settings, party.skill) - skillScale(settings, roster.skill));
}

/** Steps 1 and 2. */
function admits(host: Host<unknown>, { ticket, group }: Entry<Seeker>, reach: number): boolean {
  return canTake(host, ticket.party.length, ticket) && groupsApart(host.group, group) <= reach;
}

/** Step 3. Whatever the rule, a round that has fallen below its least size is filled first. */
function pair<Ticket extends Seeker, Round>(
  settings: MatchingSettings,
  entry: Entry<Ticket>,
  host: Host<Round>,
): Pair<Ticket, Round> {
  const { party, since } = entry.ticket;
  const fit = fitOf(settings, party, host);
  const hasEnough = Number(host.lineup.size >= (host.minSize ?? 1));
  const choice =
    settings.rule === 'random'
      ? hashText(`${since} ${host.id}`)
      : skillGap(settings, entry.lineup, host.lineup);
  const rank = [hasEnough, settings.rule === 'nested' ? -fit.total : 0, since, choice, freeSeats(host)];
  return { entry, host, fit, rank };
}

function hostOf<Round extends OpenRound>(
  settings: MatchingSettings,
  round: Round,
  lineup: Lineup = round.lineup,
): Host<Round> {
  const { id, capacity, minSize, level, mode } = round;
  return { id, capacity, minSize, level, mode, lineup, round, group: matchGroupOf(settings, lineup) };
}

/** The round once the pair's ticket has sat down. */
function hostAfter<Round extends OpenRound>(
  settings: MatchingSettings,
  { entry, host }: Pair<unknown, Round>,
): Host<Round> {
  return hostOf(settings, host.round, joinLineups(host.lineup, entry.lineup));
}

/**
 * Seats the best pair of ticket and round, judges that round afresh, and goes on until no pair is left.
 *
 * Where fits do not depend on the roster this gives the result of deferred acceptance (Gale and Shapley), because
 * both sides prefer the same pairs, so none that is made best first is ever taken back.
 */
function fill<Ticket extends Seeker, Round extends OpenRound>(
  settings: MatchingSettings,
  entries: Iterable<Entry<Ticket>>,
  hosts: readonly Host<Round>[],
): Pair<Ticket, Round>[] {
  const waiting = new Set(entries);
  const favouriteOf = (host: Host<Round>): Pair<Ticket, Round> | undefined =>
    best(
      Array.from(waiting, (entry) =>
        admits(host, entry, entry.reach) ? pair(settings, entry, host) : undefined,
      ),
    );
  const seated: Pair<Ticket, Round>[] = [];
  let favourites = hosts.map(favouriteOf);
  for (let made = best(favourites); made; made = best(favourites)) {
    seated.push(made);
    waiting.delete(made.entry);
    favourites = favourites.map((other) => {
      if (other?.entry !== made?.entry) return other;
      return other && favouriteOf(other === made ? hostAfter(settings, other) : other.host);
    });
  }
  return seated;
}

/**
 * How many players may open a round though they could wait to share one: half of it, or fewer where so many rounds
 * have room that one more hardly thins them out.
 */
function crowdFor({ capacity }: OpenRound, roundsWithRoom: number): number {
  return Math.max(2, capacity / Math.max(2, roundsWithRoom));
}

/** The best way for `founder` and some of `others` to begin one of these empty rounds, if enough of them would. */
function open<Ticket extends Seeker, Round extends OpenRound>(
  settings: MatchingSettings,
  founder: Entry<Ticket>,
  others: ReadonlySet<Entry<Ticket>>,
  empty: readonly Host<Round>[],
  leastFor: (round: OpenRound) => number,
): Pair<Ticket, Round>[] {
  const kinds = new Map<string, Host<Round>>();
  for (const host of empty) {
    const kind = JSON.stringify([host.capacity, host.minSize, host.level, host.mode]);
    if (!kinds.has(kind) && admits(host, founder, 0)) kinds.set(kind, host);
  }
  const trials = Array.from(kinds.values(), (host) => {
    const first = pair(settings, founder, host);
    const pairs = [first, ...fill(settings, others, [hostAfter(settings, first)])];
    const size = pairs.reduce((sum, { entry }) => sum + entry.lineup.size, 0);
    if (size < Math.max(leastFor(host), host.minSize ?? 1)) return undefined;
    const fit = pairs.reduce((sum, { fit }) => sum + fit.total, 0) / pairs.length;
    return {
      pairs,
      rank: [Number(pairs.length === 1), settings.rule === 'nested' ? -fit : 0, ...first.rank],
    };
  });
  return best(trials)?.pairs ?? [];
}

/**
 * Places the tickets of one platform. Rounds that have players are filled first. Then the longest waiting opens an
 * empty round, one at a time, unless a little more waiting will let it share a round that is already open.
 */
export function assignTickets<Ticket extends Seeker, Round extends OpenRound>(
  settings: MatchingSettings,
  tickets: readonly Ticket[],
  rounds: readonly Round[],
  now: number,
): Placement<Ticket, Round>[] {
  const entries = tickets
    .map((ticket): Entry<Ticket> => {
      const lineup = lineupOf(ticket.party);
      const reach = reachAfter(settings, now - ticket.since);
      return { ticket, lineup, group: matchGroupOf(settings, lineup), reach };
    })
    .sort((a, b) => a.ticket.since - b.ticket.since);
  const hosts = new Map(rounds.map((round) => [round, hostOf(settings, round)]));
  const hostsThatAre = (state: 'empty' | 'occupied'): Host<Round>[] =>
    [...hosts.values()].filter(({ lineup }) => (lineup.size === 0) === (state === 'empty'));
  const waiting = new Set(entries);
  const placements = new Map<Ticket, Placement<Ticket, Round>>();
  const seat = (pairs: readonly Pair<Ticket, Round>[]): void => {
    for (const made of pairs) {
      const { ticket } = made.entry;
      placements.set(ticket, { ticket, round: made.host.round, fit: made.fit });
      hosts.set(made.host.round, hostAfter(settings, made));
      waiting.delete(made.entry);
    }
  };

  seat(fill(settings, waiting, hostsThatAre('occupied')));
  for (const founder of entries) {
    if (!waiting.has(founder)) continue;
    const reach = sharingReach(settings, now - founder.ticket.since);
    const withRoom = hostsThatAre('occupied').filter((host) => freeSeats(host) > 0);
    const willShare = withRoom.some((host) => admits(host, founder, reach));
    const others = new Set(waiting);
    others.delete(founder);
    seat(
      open(settings, founder, others, hostsThatAre('empty'), (round) =>
        willShare ? crowdFor(round, withRoom.length) : 1,
      ),
    );
  }
  return tickets.flatMap((ticket) => placements.get(ticket) ?? []);
}
