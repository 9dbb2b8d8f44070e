import { createLevel, editLevel, type Level, type LevelEdit } from '../level.ts';
import type { OutcomeRecord } from '../outcome.ts';
import { createPlayer, type Player } from '../player.ts';
import type { Rules } from '../rules.ts';
import { levelsAreFrozen } from '../rules.ts';
import { applyToLevel, applyToPlayer, learnTerms, type PlayerStep } from './steps.ts';

// Ratings are the part of a player or level that a rebuild replaces. The rest, such as seen levels and the
// catalogue's fields, stays as it is.
export type PlayerRatings = Pick<Player, 'estimate' | 'tally' | 'profile'>;
/** They note the seed and revision that they took in, so that later edits can be made to it too. */
export type LevelRatings = Pick<Level, 'estimate' | 'tally' | 'learned' | 'seed' | 'revision'>;

export function playerRatings({ estimate, tally, profile }: PlayerRatings): PlayerRatings {
  return { estimate, tally, profile };
}

export function levelRatings({ estimate, tally, learned, seed, revision }: LevelRatings): LevelRatings {
  return { estimate, tally, learned, seed, revision };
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
export type Logged = Pick<OutcomeRecord, 'outcome' | 'receivedAt' | 'moves' | 'excluded'>;

const NO_TUTORIAL: Rules['tutorialSteps'] = new Map();

/** Rates a logged outcome again. Whose rating it moves was settled when it was played, whatever the settings say now. */
export function rerate(rules: Rules, player: Player, level: Level, logged: Logged): PlayerStep {
  const { outcome, receivedAt, moves, excluded } = logged;
  const frozenLevels = moves === 'player';
  const wasTutorial = moves === 'neither' && (outcome.result === 'win' || outcome.result === 'loss');
  const then: Rules = {
    ...rules,
    settings:
      frozenLevels === levelsAreFrozen(rules.settings)
        ? rules.settings
        : { ...rules.settings, frozenLevels, experiment: null },
    tutorialSteps: wasTutorial ? new Map([[level.id, 0]]) : NO_TUTORIAL,
  };
  const asThen = player.excluded === excluded ? player : { ...player, excluded };
  return applyToPlayer(then, asThen, level, outcome, { receivedAt });
}

/** What this model would have told the level of an outcome that another model recorded. */
export function restate(rules: Rules, level: Level, record: OutcomeRecord): OutcomeRecord {
  const player = { ...createPlayer(rules, record.outcome.player), estimate: record.before };
  const { forecast, evidence } = rerate(rules, player, { ...level, estimate: record.against }, record).record;
  return { ...record, forecast, evidence };
}

/** A level's revision from the time `at`, with the last guess at its rating that was made while it stood. */
export interface Revision extends Pick<LevelEdit, 'rating' | 'deviation' | 'revision'> {
  /** Absent for the first of a level that an outcome added, and not the catalogue. */
  at?: number | undefined;
}

/** Sums up a level's edits, given in order. The first revision is the one that it was added with. */
export function revisionsOf(edits: Iterable<{ at: number; edit: LevelEdit }>, addedAt?: number): Revision[] {
  const past: Revision[] = [];
  let current: Revision | undefined;
  for (const { at, edit } of edits) {
    const revision = edit.revision ?? current?.revision;
    const revised = current !== undefined && String(revision) !== String(current.revision);
    if (current && revised) past.push(current);
    current = {
      at: revised ? at : (current?.at ?? addedAt),
      rating: edit.rating ?? current?.rating,
      deviation: edit.deviation ?? current?.deviation,
      revision,
    };
  }
  return current ? [...past, current] : past;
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
    this.rules = { ...rules, terms: [] };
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

  record(logged: Logged): void {
    const { rules } = this;
    const { player: id, level: levelId } = logged.outcome;
    this.#advance(logged.receivedAt);
    const level = this.#level(levelId);
    const { player, record } = rerate(rules, this.players.get(id) ?? createPlayer(rules, id), level, logged);
    this.players.set(id, player);
    this.levels.set(levelId, applyToLevel(rules, level, [record]));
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
