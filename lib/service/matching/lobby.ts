import { min } from 'd3-array';
import { matchingArms } from '../../core/experiments/enrolment.ts';
import type { RoundFit } from '../../core/matching/fit.ts';
import type { MatchingSettings } from '../../core/matching/settings.ts';
import { matchGroupOf } from '../../core/matching/skill-groups.ts';
import type { Game } from '../games/store/games.ts';
import { groupBy, settleAll } from '../platform/batching.ts';
import { hashId } from '../platform/keys.ts';
import { retry } from '../platform/retry.ts';
import type { Table } from '../platform/table.ts';
import { TombstoneStore } from '../play/store/tombstones.ts';
import { Board } from './board.ts';
import { dueKey, postingKey } from './directory.ts';
import {
  type Holding,
  holds,
  isOverdue,
  isPending,
  isSeated,
  seatOf,
  statusOf,
  type TicketState,
} from './holdings.ts';
import { pointersOf } from './line.ts';
import { type Round, RoundStore, type Ticket } from './store.ts';

/** One late or lost heartbeat must not end a round. */
const HEARTBEATS_TO_LAPSE = 3;
const MAX_AVOIDED = 3;

/**
 * Takes and gives up seats, without transactions or locks.
 *
 * A round is one item that is written conditionally, so it cannot be overfilled. Before the write that seats a
 * player, their ticket claims that very write, also conditionally. A claim is replaced only once the round has been
 * seen past that write and without the player, so no one sits in two.
 */
export class Lobby {
  readonly table: Table;
  readonly game: Game;
  readonly settings: MatchingSettings;
  readonly #arms: ReadonlyMap<string, MatchingSettings>;

  constructor(table: Table, game: Game) {
    this.table = table;
    this.game = game;
    this.settings = game.rules.settings.matching;
    this.#arms = matchingArms(game.rules);
  }

  /** Those whose players are kept apart. */
  get arms(): string[] {
    return [...this.#arms.keys()];
  }

  /** The tickets and rounds of an arm that has ended belong with everyone else's. */
  liveArm(arm: string | undefined): string | undefined {
    return arm !== undefined && this.#arms.has(arm) ? arm : undefined;
  }

  settingsOf(arm: string | undefined): MatchingSettings {
    return this.#arms.get(arm ?? '') ?? this.settings;
  }

  hash(id: string): string {
    return hashId(this.game.uid, id);
  }

  round(hash: string): Promise<Round | undefined> {
    return RoundStore.of(this.table).get(this.game.uid, hash);
  }

  async rounds(hashes: readonly string[]): Promise<Round[]> {
    return (await settleAll(hashes.map((hash) => this.round(hash)))).filter((round) => round !== undefined);
  }

  board(platform: string): Board {
    return new Board(this.table, this.game.uid, platform);
  }

  /** Closed, or not heard of for so long that its server is taken to have died. */
  isOver({ closed, registeredAt, heartbeatSeconds }: Round): boolean {
    const seconds = heartbeatSeconds ? HEARTBEATS_TO_LAPSE * heartbeatSeconds : this.settings.roundSeconds;
    return closed === true || Date.now() > registeredAt + seconds * 1000;
  }

  isOpen(round: Round): boolean {
    return round.lineup.size < round.capacity && !this.isOver(round);
  }

  isVacant(round: Round): boolean {
    return round.lineup.size === 0 && !this.isOver(round);
  }

  postingOf(round: Round): string {
    const arm = this.liveArm(round.arm);
    return postingKey(round, matchGroupOf(this.settingsOf(arm), round.lineup), arm);
  }

  /** The keys that the directory should have for a round. */
  pointersTo(round: Round): string[] {
    const confirmBy = round.confirmSeconds && min(round.seats(), (seat) => seat.confirmBy);
    return [
      ...(this.isOpen(round) ? [this.postingOf(round)] : []),
      ...(confirmBy ? [dueKey(round, confirmBy)] : []),
    ];
  }

  /** Brings the directory up to date with these rounds, and takes the `stale` keys out of it. */
  async post(board: Board, rounds: readonly Round[], stale: readonly string[] = []): Promise<void> {
    const open = new Set(rounds.flatMap((round) => this.pointersTo(round)));
    // In this order, so that a failure in between leaves a round posted twice and not lost.
    await board.ensure(Array.from(open, (key) => ({ key })));
    await board.remove(
      [...stale, ...rounds.map((round) => this.postingOf(round))].filter((key) => !open.has(key)),
    );
  }

  async state(hash: string): Promise<TicketState | undefined> {
    const own = await this.#holding(hash);
    if (!own) return undefined;
    const members = await settleAll(
      own.ticket.party.map((member) => (member === hash ? own : this.#holding(member))),
    );
    const party = members.filter(
      (member): member is Holding => member?.ticket.id === own.ticket.id && !member.ticket.ended,
    );
    return { ...own, party, status: statusOf(own, party, own.round !== undefined && this.isOver(own.round)) };
  }

  /**
   * Seats all of these players or none, and gives the new round. Nothing means that something changed meanwhile.
   * None of the tickets may hold a seat or a pending claim.
   */
  async seat(
    round: Round,
    arrivals: readonly { ticket: Ticket; fit: RoundFit }[],
  ): Promise<Round | undefined> {
    const { uid } = this.game;
    const tickets = arrivals.map(({ ticket }) => ticket);
    // Checked after the tickets were stored, so an erasure that this misses will find them.
    const erased = await settleAll(
      tickets.map(({ player }) => TombstoneStore.of(this.table).isErased(uid, this.hash(player))),
    );
    if (erased.includes(true)) {
      await this.writeTickets(
        tickets.filter((_, index) => erased[index]).map((ticket) => ({ ...ticket, ended: 'cancelled' })),
      );
      return undefined;
    }
    const write = round.writes + 1;
    const claims = arrivals.map(({ ticket, fit }) => ({
      ...ticket,
      claim: { round: round.hash, write, fit },
    }));
    if (!(await this.writeTickets(claims))) return undefined;
    return RoundStore.of(this.table).write(uid, round, [
      ...round.seats(),
      ...tickets.map((ticket) => seatOf(round, ticket)),
    ]);
  }

  /** Makes sure that no pending claim of these tickets can still go through, unless it already has. */
  async fence(holdings: readonly Holding[]): Promise<void> {
    const rounds = new Map(
      holdings.flatMap(({ round, isPending }) => (round && isPending ? [[round.hash, round]] : [])),
    );
    await settleAll(
      Array.from(rounds.values(), (round) =>
        RoundStore.of(this.table).write(this.game.uid, round, round.seats()),
      ),
    );
  }

  /** Ends tickets and frees their seats. False if one has changed since it was read. */
  async end(holdings: readonly Holding[], by: 'player' | 'round' = 'round'): Promise<boolean> {
    // The tickets go first. Otherwise one that had lost its seat would look as if it were still waiting.
    const ending = holdings
      .filter(({ ticket }) => !ticket.ended)
      .map(
        (holding): Ticket => ({
          ...holding.ticket,
          ended: holding.isSeated ? 'left' : 'cancelled',
          avoid: by === 'player' || isOverdue(holding) ? this.#avoiding(holding) : holding.ticket.avoid,
        }),
      );
    if (!(await this.writeTickets(ending))) return false;
    const claimants = holdings
      .filter(({ isSeated, isPending }) => isSeated || isPending)
      .map(({ ticket }) => ticket);
    await settleAll(
      Array.from(
        groupBy(claimants, ({ claim }) => claim?.round ?? ''),
        ([hash, own]) => this.#release(hash, own),
      ),
    );
    await this.forget(holdings.map(({ ticket }) => ticket));
    return true;
  }

  /** Takes tickets out of the line. */
  async forget(tickets: readonly Ticket[]): Promise<void> {
    await settleAll(
      Array.from(
        groupBy(tickets, ({ platform }) => platform),
        ([platform, own]) => this.board(platform).removeAny(own.flatMap(pointersOf)),
      ),
    );
  }

  /** Ends those of these players' tickets that `isMeant` picks, and gives how they stood. */
  withdraw(
    hashes: readonly string[],
    isMeant: (state: TicketState) => boolean = () => true,
    by?: 'player' | 'round',
  ): Promise<TicketState[]> {
    return retry('withdrawing tickets', async () => {
      const states = await settleAll(hashes.map((hash) => this.state(hash)));
      const meant = states.filter((state) => state !== undefined).filter(isMeant);
      return (await this.end(meant, by)) ? meant : undefined;
    });
  }

  /** Takes an erased player out of everything but their own partition, and gives the round that they last claimed. */
  async evict(hash: string): Promise<Round | undefined> {
    const [state] = await this.withdraw([hash]);
    if (!state) return undefined;
    const board = this.board(state.ticket.platform);
    const round = state.round && (await this.round(state.round.hash));
    await this.post(board, round ? [round] : []);
    return round;
  }

  async #holding(hash: string): Promise<Holding | undefined> {
    const ticket = await RoundStore.of(this.table).ticket(this.game.uid, hash);
    if (!ticket) return undefined;
    const round = ticket.claim && (await this.round(ticket.claim.round));
    const seat = round?.seats().find((taken) => holds(ticket, taken));
    return {
      ticket,
      round,
      isSeated: seat !== undefined,
      confirmBy: ticket.joined ? undefined : seat?.confirmBy,
      isPending: round !== undefined && isPending(ticket, round),
    };
  }

  /** The round may be dead, or hold someone whom the player would rather not meet. */
  #avoiding({ ticket, round, isSeated }: Holding): Ticket['avoid'] {
    if (!round || !isSeated) return ticket.avoid;
    const until = Date.now() + this.settingsOf(ticket.arm).avoidSeconds * 1000;
    return [{ round: round.id, until }, ...(ticket.avoid ?? [])].slice(0, MAX_AVOIDED);
  }

  async #release(hash: string, tickets: readonly Ticket[]): Promise<void> {
    await retry('freeing seats', async () => {
      const round = await this.round(hash);
      if (!round || !tickets.some((ticket) => isPending(ticket, round) || isSeated(ticket, round)))
        return true;
      const staying = round.seats().filter((seat) => !tickets.some((ticket) => holds(ticket, seat)));
      return RoundStore.of(this.table).write(this.game.uid, round, staying);
    });
  }

  async writeTickets(tickets: readonly Ticket[]): Promise<boolean> {
    const written = await settleAll(
      tickets.map((ticket) => RoundStore.of(this.table).writeTicket(this.game.uid, ticket)),
    );
    return !written.includes(false);
  }
}
