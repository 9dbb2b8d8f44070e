import { createLevel, editLevel, type Level, type LevelEdit } from '../level.ts';
import type { Judgement, OutcomeRecord } from '../outcome.ts';
import { createPlayer, type Player } from '../player.ts';
import type { Rules } from '../rules.ts';
import { verdictOn } from '../science/answers.ts';
import { noteGold } from '../science/state.ts';
import { regrade } from '../science/votes.ts';
import { applyToLevel, applyToPlayer, learnTerms, type PlayerStep } from './steps.ts';

// Ratings are the part of a player or level that a rebuild replaces. The rest, such as seen levels and the
// catalogue's fields, stays as it is.
export type PlayerRatings = Pick<Player, 'estimate' | 'tally' | 'profile' | 'volunteer' | 'gold'>;
/** They note the seed and revision that they took in, so that later edits can be made to it too. */
export type LevelRatings = Pick<
  Level,
  'estimate' | 'tally' | 'learned' | 'seed' | 'revision' | 'results' | 'counted' | 'best'
>;

export function playerRatings({ estimate, tally, profile, volunteer, gold }: PlayerRatings): PlayerRatings {
  return { estimate, tally, profile, volunteer, gold };
}

export function levelRatings({
  estimate,
  tally,
  learned,
  seed,
  revision,
  results,
  counted,
  best,
}: LevelRatings): LevelRatings {
  return { estimate, tally, learned, seed, revision, results, counted, best };
}

/** Without ratings, the player is rated as a new one. */
export function withPlayerRatings(rules: Rules, player: Player, ratings?: PlayerRatings): Player {
  return { ...player, ...playerRatings(ratings ?? createPlayer(rules, player.id)) };
}

function unplayed(rules: Rules, level: Level): Level {
  return { ...level, ...levelRatings(createLevel(rules, level.id, level.ordinal)) };
}

/** Without ratings, the level starts again from its seed. */
export function withLevelRatings(rules: Rules, level: Level, ratings?: LevelRatings): Level {
  const replaced = ratings ? { ...level, ...levelRatings(ratings) } : unplayed(rules, level);
  return editLevel(rules, replaced, { id: level.id, ...level.seed, revision: level.revision });
}

/** All that rating an outcome again needs of its record. */
export type Logged = Pick<OutcomeRecord, 'outcome' | 'receivedAt' | 'guest'> & Judgement;

/** A logged outcome as the level's present gold or answer would judge it. Nothing, for a grade that has lost its ground. */
export function rejudge<Entry extends Logged>(level: Level, logged: Entry): Entry | undefined {
  if (logged.verdict) return { ...logged, verdict: verdictOn(level, logged.outcome) ?? logged.verdict };
  const outcome = regrade(level, logged.outcome);
  return outcome === logged.outcome ? logged : outcome && { ...logged, outcome };
}

/** Rates a logged outcome again. What it counts for was settled when it was played, whatever the settings say now. */
export function rerate(rules: Rules, player: Player, level: Level, logged: Logged): PlayerStep {
  return applyToPlayer(rules, player, level, logged.outcome, logged, logged);
}

/** What this model would have told the level of an outcome that another model recorded. */
export function restate(rules: Rules, level: Level, record: OutcomeRecord): OutcomeRecord {
  const player = { ...createPlayer(rules, record.outcome.player), estimate: record.before };
  const { forecast, evidence } = rerate(rules, player, { ...level, estimate: record.against }, record).record;
  return { ...record, forecast, evidence };
}

/** An edit of a level's guess or revision. The first is what it was added with. */
export interface Revision extends Pick<LevelEdit, 'rating' | 'deviation' | 'revision'> {
  /** Absent for the first of a level that an outcome added, and not the catalogue. */
  at?: number | undefined;
}

export interface LoggedEdit {
  at: number;
  edit: LevelEdit;
  /** No outcome had moved the level yet, though some may have been in the queue. */
  unplayed?: boolean | undefined;
}

/** The edits that matter to a rebuild, given all of them in order. Those that came before any play are summed up. */
export function revisionsOf(edits: readonly LoggedEdit[], addedAt?: number): Revision[] {
  const revisions: Revision[] = [{ at: addedAt }];
  for (const [index, { at, edit, unplayed }] of edits.entries()) {
    const given = Object.entries({
      rating: edit.rating,
      deviation: edit.deviation,
      revision: edit.revision,
    }).filter(([, value]) => value !== undefined);
    if (unplayed || index === 0) Object.assign(revisions[0] ?? {}, Object.fromEntries(given));
    else if (given.length > 0) revisions.push({ at, ...Object.fromEntries(given) });
  }
  return revisions;
}

export interface LevelHistory {
  level: Level;
  revisions: readonly Revision[];
}

/**
 * Rates a game from nothing, given its log in order. Levels are added and revised at their times, since a
 * first rating depends on what the model has learned by then.
 */
export class Rebuild {
  readonly players = new Map<string, Player>();
  readonly levels = new Map<string, Level>();
  readonly rules: Rules;
  readonly #catalogue: ReadonlyMap<string, LevelHistory>;
  /** What is still to happen to the catalogue, latest first. Without an edit, the level is only added. */
  readonly #agenda: { at: number; id: string; edit?: Revision | undefined }[];

  constructor(rules: Rules, catalogue: readonly LevelHistory[]) {
    const science = catalogue.reduce((known, { level }) => noteGold(known, level), rules.science);
    this.rules = { ...rules, terms: [], science };
    this.#catalogue = new Map(catalogue.map((history) => [history.level.id, history]));
    this.#agenda = catalogue
      .flatMap(({ level: { id }, revisions }) =>
        revisions.flatMap((edit, index) =>
          edit.at === undefined ? [] : { at: edit.at, id, edit: index > 0 ? edit : undefined },
        ),
      )
      .sort((a, b) => a.at - b.at)
      .reverse();
  }

  record(given: Logged, ref?: string): void {
    const { rules } = this;
    const { player: id, level: levelId } = given.outcome;
    this.#advance(given.receivedAt);
    const level = this.#level(levelId);
    const logged = rejudge(level, given);
    if (!logged) return;
    const { player, record } = rerate(rules, this.players.get(id) ?? createPlayer(rules, id), level, logged);
    this.players.set(id, player);
    this.levels.set(levelId, { ...level, ...levelRatings(applyToLevel(rules, level, record, ref)) });
    rules.terms = learnTerms(rules, [record]);
  }

  /** Brings the catalogue up to `time`, and adds the levels that nobody has played. */
  finish(time: number): void {
    this.#advance(time);
    for (const id of this.#catalogue.keys()) this.levels.set(id, this.#level(id));
  }

  #advance(time: number): void {
    for (let due = this.#agenda.at(-1); due && due.at <= time; due = this.#agenda.at(-1)) {
      this.#agenda.pop();
      const { id, edit } = due;
      this.levels.set(id, edit ? editLevel(this.rules, this.#level(id), { ...edit, id }) : this.#level(id));
    }
  }

  #level(id: string): Level {
    const known = this.levels.get(id);
    if (known) return known;
    const history = this.#catalogue.get(id);
    if (!history) return createLevel(this.rules, id, 0);
    return editLevel(this.rules, unplayed(this.rules, history.level), { ...history.revisions[0], id });
  }
}
