import { greatest, sum } from 'd3-array';

/** In millionths of a dollar. Guests are callers with a guest's token or a public key. */
export interface Spending {
  trusted: number;
  guests: number;
}

export interface Payer {
  /** Its name, so that deleting a game and making it again does not wipe out what it spent. */
  game: string;
  callers: keyof Spending;
}

/** Stands for the game where a cost belongs to none. No game can have this name. */
export const NO_GAME = '';

/** The part of the budget that only trusted keys can spend. */
const RESERVE = 0.2;
/** Kept out of the equal shares, for a game that opens late, and free however much trusted keys have spent. */
const MARGIN = 0.05;
/** From here on a game is named to the alarm. */
export const ALARM_PERCENT = 80;

/** Who has spent what in one month, and what that leaves for each game's guests. */
export class Ledger {
  readonly spending: Map<string, Spending>;
  /** The names of the games whose guests have a share, by uid. */
  readonly shares: Map<string, string>;

  constructor(spending = new Map<string, Spending>(), shares = new Map<string, string>()) {
    this.spending = spending;
    this.shares = shares;
  }

  get total(): number {
    return sum(this.spending.values(), ({ trusted, guests }) => trusted + guests);
  }

  of(game: string): Spending {
    return this.spending.get(game) ?? { trusted: 0, guests: 0 };
  }

  /** Takes in a payer's total that may be newer than the ledger. */
  raise({ game, callers }: Payer, total: number): void {
    const own = this.of(game);
    this.spending.set(game, { ...own, [callers]: Math.max(own[callers], total) });
  }

  /**
   * What the guests of any one game may spend. It is small enough for every game to spend all of it, so no game's
   * spending within it lowers it. What has been spent outside the shares comes off all of them equally.
   */
  guestShare(limit: number): number {
    const spent = Array.from(new Set(this.shares.values()), (game) => this.of(game).guests);
    const trusted = sum(this.spending.values(), (own) => own.trusted);
    const outsideShares = this.total - trusted - sum(spent);
    let left = Math.min(limit * (1 - RESERVE), limit * (1 - MARGIN) - trusted) - outsideShares;
    let share = left;
    for (const [index, own] of spent.sort((a, b) => b - a).entries()) {
      share = left / (spent.length - index);
      if (own <= share) break;
      left -= own;
    }
    const equalPart = (limit * (1 - RESERVE - MARGIN)) / Math.max(1, spent.length);
    return Math.max(0, Math.min(share, equalPart));
  }

  /** The games whose guests near the end of their share, and the biggest spender if the whole budget does. */
  alarming(limit: number): { game: string; percent: number; of: 'share' | 'budget' }[] {
    const share = Math.max(1, this.guestShare(limit));
    const ofShares = Array.from(new Set(this.shares.values()), (game) => ({
      game,
      percent: (100 * this.of(game).guests) / share,
      of: 'share' as const,
    }));
    const games = [...this.spending].filter(([game]) => game !== NO_GAME);
    const [game] = greatest(games, ([, { trusted, guests }]) => trusted + guests) ?? [];
    const ofBudget = game ? [{ game, percent: (100 * this.total) / limit, of: 'budget' as const }] : [];
    return [...ofShares, ...ofBudget].filter(({ percent }) => percent >= ALARM_PERCENT);
  }
}
