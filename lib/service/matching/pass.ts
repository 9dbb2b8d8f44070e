import { ascending, max, sum } from 'd3-array';
import { assignTickets, type Placement } from '../../core/matching/assign.ts';
import { canTake, freeSeats } from '../../core/matching/requirements.ts';
import { groupsApart, matchGroupOf, reachAfter } from '../../core/matching/skill-groups.ts';
import { groupBy, settleAll } from '../platform/batching.ts';
import type { Board } from './board.ts';
import { searchDirectory } from './directory.ts';
import type { TicketState } from './holdings.ts';
import { gatheringKeys, laneOf, lanesFor, pointersOf, readLine, type Waiter, waiterKey } from './line.ts';
import type { Lobby } from './lobby.ts';
import type { MatchMessage } from './messages.ts';
import { Names } from './names.ts';
import { freeOverdueSeats } from './rounds.ts';
import { type Candidate, candidateOf, gather, isComplete, termsOf, wantedBy } from './seekers.ts';
import type { Round } from './store.ts';

/** How many waiting tickets are read for each seat on offer, so that step 3 has a choice, and in all. */
const WAITERS = { perSeat: 4, least: 8, most: 128 };
/** How far down a lane a changed round is offered to tickets that turn it down. */
const MAX_DEPTH = 256;
/** A third of the function's time. What is left then waits for its next poll. */
const PASS_MS = 10_000;
const MAX_CONFLICTS = 8;

/** `mended` means that a hint was out of date, and may have hidden a good one. */
type Progress = 'done' | 'more' | 'mended' | 'conflict';

const distinct = <Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];
const isEmpty = ({ lineup }: Round): boolean => lineup.size === 0;

/** Finds rounds for the tickets that are named, and tickets for the rounds that are. Gives how many it placed. */
export async function runPass(
  lobby: Lobby,
  { platform, players, rounds }: Pick<MatchMessage, 'platform' | 'players' | 'rounds'>,
): Promise<number> {
  const board = lobby.board(platform);
  const changed = [...new Set([...rounds, ...(await freeOverdueSeats(lobby, board))])];
  const pass = new Pass(lobby, board, platform, players, await lobby.rounds(changed));
  await pass.run();
  return pass.placed;
}

/** Its reads grow with the seats on offer, and not with the length of the line. */
class Pass {
  placed = 0;
  readonly #lobby: Lobby;
  readonly #board: Board;
  readonly #platform: string;
  /** The hashes of the named players who may still be waiting. */
  #players: readonly string[];
  #turnedAway: Candidate[] = [];
  #changed: Round[];
  #hasMended = false;

  constructor(lobby: Lobby, board: Board, platform: string, players: readonly string[], changed: Round[]) {
    this.#lobby = lobby;
    this.#board = board;
    this.#platform = platform;
    this.#players = players;
    this.#changed = changed;
  }

  async run(): Promise<void> {
    const lobby = this.#lobby;
    const deadline = Date.now() + PASS_MS;
    await lobby.post(this.#board, this.#changed);
    for (let conflicts = 0; Date.now() < deadline; ) {
      const progress = await this.#attempt();
      if (progress === 'done') break;
      if (progress === 'conflict' && ++conflicts > MAX_CONFLICTS)
        throw new Error('Gave up on placing tickets that kept changing');
      this.#changed = await lobby.rounds(
        this.#changed.filter((round) => lobby.isOpen(round)).map(({ hash }) => hash),
      );
    }
    if (this.#turnedAway.length === 0) return;
    await settleAll([
      new Names(lobby.table, lobby.game.uid).noteWaiting(this.#platform),
      this.#board.ensure(
        this.#turnedAway.map((candidate) => ({
          key: waiterKey(candidate.state.ticket),
          note: JSON.stringify(termsOf(lobby, candidate)),
        })),
      ),
    ]);
  }

  async #attempt(): Promise<Progress> {
    const lobby = this.#lobby;
    this.#hasMended = false;
    const named = await this.#candidates(this.#players);
    this.#setAside(named);
    const changed = this.#changed.filter((round) => lobby.isOpen(round));
    let rounds = distinct([...changed, ...(await this.#search(named))], ({ hash }) => hash);
    const { waiters, more } = await this.#waitersFor(rounds, changed, named);
    const called = await this.#candidates(
      waiters.map(({ player }) => player),
      waiters,
    );
    // Nobody may open a round before the search has shown that they have none to share.
    if (rounds.some(isEmpty))
      rounds = distinct([...rounds, ...(await this.#search(called))], ({ hash }) => hash);
    if (this.#hasMended) return 'mended';

    const candidates = distinct([...named, ...called], ({ state }) => state.ticket.id);
    const holdings = candidates.flatMap(({ state }) => state.party);
    const claimed = holdings.filter(({ isPending, isSeated }) => isPending || isSeated);
    // Reads at different moments can put one player in two parties.
    if (claimed.length > 0 || distinct(holdings, ({ ticket }) => ticket.player).length < holdings.length) {
      await lobby.fence(claimed);
      return 'conflict';
    }

    const placements = this.#assign(candidates, rounds);
    const seated = await settleAll(
      Array.from(groupBy(placements, ({ round }) => round.hash).values(), (own) => this.#seat(own)),
    );
    const placed = new Set(seated.flat().map(({ state }) => state.ticket.id));
    this.placed += placed.size;
    this.#setAside(named.filter(({ state }) => !placed.has(state.ticket.id)));
    if (placed.size < placements.length) return 'conflict';
    return placed.size > 0 && (placed.size < candidates.length || more) ? 'more' : 'done';
  }

  #setAside(candidates: Candidate[]): void {
    this.#turnedAway = candidates;
    this.#players = candidates.flatMap(({ state }) => state.ticket.party.slice(0, 1));
  }

  /** The tickets of these players that can be placed. The others are taken out of the line. */
  async #candidates(players: readonly string[], waiters: readonly Waiter[] = []): Promise<Candidate[]> {
    const [lobby, board] = [this.#lobby, this.#board];
    const states = (await settleAll(players.map((hash) => lobby.state(hash))))
      .filter((state) => state !== undefined)
      .filter(({ ticket }) => ticket.platform === this.#platform);
    const own = states.filter(({ status }) => status === 'waiting');
    await settleAll([
      // Whoever seated them may have died before posting the round again.
      lobby.post(
        board,
        states.flatMap(({ isSeated, round }) => (isSeated && round ? [round] : [])),
      ),
      board.ensure(own.flatMap(({ ticket }) => gatheringKeys(ticket)).map((key) => ({ key }))),
    ]);
    const parties = (await settleAll(own.map((state) => gather(lobby, state)))).filter(isComplete);
    const waiting = new Set(parties.map(({ ticket }) => waiterKey(ticket)));
    const stale = waiters.map(({ key }) => key).filter((key) => !waiting.has(key));
    await board.remove(stale);
    if (waiters.length === 0)
      await board.removeAny(states.map(({ ticket }) => waiterKey(ticket)).filter((key) => !waiting.has(key)));
    this.#hasMended ||= stale.length > 0;
    // Once each, however many of its party were named.
    return distinct<TicketState>(parties, ({ ticket }) => ticket.id).map((state) =>
      candidateOf(lobby, state),
    );
  }

  async #search(candidates: readonly Candidate[]): Promise<Round[]> {
    const lobby = this.#lobby;
    const wanted = candidates.map((candidate) => wantedBy(lobby, candidate));
    const postings = await searchDirectory(this.#board, wanted, lobby.arms);
    const found = await settleAll(
      postings.map(async ({ key, round }) => ({ key, round: await lobby.round(round) })),
    );
    const stale = found.filter(
      ({ key, round }) => !round || !lobby.isOpen(round) || lobby.postingOf(round) !== key,
    );
    await lobby.post(
      this.#board,
      stale.flatMap(({ round }) => round ?? []),
      stale.map(({ key }) => key),
    );
    this.#hasMended ||= stale.length > 0;
    return found.flatMap(({ round }) => (round && lobby.isOpen(round) ? round : []));
  }

  /** The longest waiting of those whom steps 1 and 2 admit to any of `rounds`, judged by their pointers alone. */
  async #waitersFor(
    rounds: readonly Round[],
    changed: readonly Round[],
    named: readonly Candidate[],
  ): Promise<{ waiters: Waiter[]; more: boolean }> {
    if (rounds.length === 0) return { waiters: [], more: false };
    const empty = rounds.filter(isEmpty);
    const seats = Math.max(sum(changed, freeSeats), max(empty, freeSeats) ?? 0);
    const count = Math.min(WAITERS.most, Math.max(WAITERS.least, WAITERS.perSeat * seats));
    const offered = [...changed, ...empty.filter(({ minSize = 1 }) => minSize > 1)];
    const lanes = new Set([
      laneOf(),
      ...named.map(({ required }) => laneOf(required)),
      ...offered.flatMap(lanesFor),
    ]);
    const namedKeys = new Set(named.map(({ state }) => waiterKey(state.ticket)));

    const readLane = async (lane: string, limit: number): Promise<{ waiters: Waiter[]; more: boolean }> => {
      const { waiters, more, swept } = await readLine(
        this.#board,
        this.#lobby.settings.ticketSeconds,
        limit,
        lane,
      );
      this.#hasMended ||= more && swept > 0;
      const admitted = waiters.filter(
        (waiter) => !namedKeys.has(waiter.key) && rounds.some((round) => this.#admits(round, waiter)),
      );
      const looksFurther = more && changed.length > 0 && admitted.length < seats && limit < MAX_DEPTH;
      return looksFurther ? readLane(lane, MAX_DEPTH) : { waiters: admitted, more };
    };
    const pages = await settleAll(Array.from(lanes, (lane) => readLane(lane, count)));
    const all = pages.flatMap(({ waiters }) => waiters).sort((a, b) => ascending(a.since, b.since));
    return {
      waiters: all.slice(0, count),
      more: all.length > count || pages.some(({ waiters, more }) => more && waiters.length > 0),
    };
  }

  #admits(round: Round, waiter: Waiter): boolean {
    const lobby = this.#lobby;
    const arm = lobby.liveArm(waiter.arm);
    const settings = lobby.settingsOf(arm);
    return (
      canTake(round, waiter.size, waiter) &&
      (isEmpty(round) || lobby.liveArm(round.arm) === arm) &&
      groupsApart(matchGroupOf(settings, round.lineup), waiter.group) <=
        reachAfter(settings, Date.now() - waiter.since)
    );
  }

  /** Each arm has its own rounds. Empty ones go first to the arm of the longest waiting. */
  #assign(candidates: readonly Candidate[], rounds: readonly Round[]): Placement<Candidate, Round>[] {
    const lobby = this.#lobby;
    const placements: Placement<Candidate, Round>[] = [];
    const byAge = candidates.toSorted((a, b) => a.since - b.since);
    for (const own of groupBy(byAge, ({ arm }) => arm ?? '').values()) {
      const arm = own[0]?.arm;
      const taken = new Set(placements.map(({ round }) => round));
      const open = rounds.filter((round) =>
        isEmpty(round) ? !taken.has(round) : lobby.liveArm(round.arm) === arm,
      );
      placements.push(...assignTickets(lobby.settingsOf(arm), own, open, Date.now()));
    }
    return placements;
  }

  /** Takes one round's placements, and gives the tickets that it seated: all or none. */
  async #seat(placements: readonly Placement<Candidate, Round>[]): Promise<Candidate[]> {
    const lobby = this.#lobby;
    const { round, ticket: first } = placements[0] as Placement<Candidate, Round>;
    const arrivals = placements.flatMap(({ ticket: { state }, fit }) =>
      state.party.map(({ ticket }) => ({ ticket, fit })),
    );
    const filled = await lobby.seat(isEmpty(round) ? { ...round, arm: first.arm } : round, arrivals);
    if (!filled) return [];
    if (String(lobby.pointersTo(filled)) !== String(lobby.pointersTo(round)))
      await lobby.post(this.#board, [filled], [lobby.postingOf(round)]);
    await this.#board.removeAny(arrivals.flatMap(({ ticket }) => pointersOf(ticket)));
    return placements.map(({ ticket }) => ticket);
  }
}
