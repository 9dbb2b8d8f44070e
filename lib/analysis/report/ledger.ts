import { InputError } from '../../core/input.ts';
import { RESULTS, type Result } from '../../core/outcome.ts';
import { Scores } from '../scores.ts';
import { Column } from './column.ts';
import type { Enrolment, StudyOutcome, StudySource } from './source.ts';

export interface Participant {
  id: string;
  index: number;
  /** The first that they were seen in. */
  arm: string | undefined;
  inSeveralArms: boolean;
  /** By the game, and not by a rule of the study. */
  isExcluded: boolean;
  segment: string | undefined;
  enrolledAt: number | undefined;
  firstSeenAt: number | undefined;
  finished: boolean | undefined;
  firstRating: number | undefined;
}

export interface PlayedLevel {
  id: string;
  index: number;
  skills: readonly string[] | undefined;
}

/** A view of one outcome. `Ledger.forEach` reuses it, so it must not be kept. */
export interface Entry {
  row: number;
  player: Participant;
  level: PlayedLevel;
  result: Result;
  namesArm: boolean;
}

/** An outcome's level, result and whether it names an arm share one number. */
const KINDS = RESULTS.length * 2;

/** Every outcome of a study, in columns of about 50 bytes a row. */
export class Ledger {
  readonly players: Participant[] = [];
  readonly levels: PlayedLevel[] = [];
  readonly arms = new Set<string>();
  readonly time = new Column();
  readonly seconds = new Column();
  readonly credit = new Column();
  readonly ratingAfter = new Column();
  readonly levelRating = new Column();
  scores = new Scores();
  rows = 0;
  /** Whether every outcome came with its forecast and ratings. */
  isRecorded = true;
  outcomesNameArms = false;

  readonly #player = new Column();
  readonly #levelAndKind = new Column();
  readonly #playersById = new Map<string, Participant>();
  readonly #levelsById = new Map<string, PlayedLevel>();
  #latest: Participant | undefined;

  readonly #source: StudySource;

  private constructor(source: StudySource) {
    this.#source = source;
  }

  static async read(source: StudySource): Promise<Ledger> {
    const { outcomes, enrolments = [], weights } = source;
    const ledger = new Ledger(source);
    for (const arm of weights?.keys() ?? []) ledger.#noteArm(arm);
    for await (const batch of enrolments) for (const enrolment of batch) ledger.#enrol(enrolment);
    for await (const batch of outcomes) for (const outcome of batch) ledger.#add(outcome);
    return ledger;
  }

  forEach(visit: (entry: Readonly<Entry>) => void): void {
    const entry = {} as Entry;
    for (let row = 0; row < this.rows; row++) {
      // `| 0` spares the slow arithmetic of doubles.
      const packed = this.#levelAndKind.at(row) | 0;
      entry.row = row;
      entry.player = this.players[this.#player.at(row) | 0] as Participant;
      entry.level = this.levels[(packed / KINDS) | 0] as PlayedLevel;
      entry.result = RESULTS[(packed % KINDS) >> 1] as Result;
      entry.namesArm = packed % 2 === 1;
      visit(entry);
    }
  }

  #enrol(enrolment: Enrolment): void {
    const player = this.#meet(enrolment);
    player.enrolledAt ??= enrolment.enrolledAt;
    player.firstSeenAt ??= enrolment.firstSeenAt;
    player.finished ||= enrolment.finished ?? player.finished;
  }

  #add(outcome: StudyOutcome): void {
    const { result, forecast, ratingAfter, levelRating } = outcome;
    const row = this.rows++;
    const player = this.#meet(outcome);
    const namesArm = outcome.arm !== undefined;
    if (outcome.excluded) player.isExcluded = true;
    player.firstRating ??= outcome.ratingBefore;
    this.outcomesNameArms ||= namesArm;
    this.#player.set(row, player.index);
    this.#levelAndKind.set(
      row,
      this.#level(outcome).index * KINDS + RESULTS.indexOf(result) * 2 + Number(namesArm),
    );
    this.time.set(row, outcome.time);
    this.seconds.set(row, outcome.seconds);
    this.credit.set(row, outcome.credit);
    this.ratingAfter.set(row, ratingAfter);
    this.levelRating.set(row, levelRating);
    if (forecast === undefined || ratingAfter === undefined || levelRating === undefined)
      this.isRecorded = false;
    else if ((result === 'win' || result === 'loss') && !player.isExcluded)
      this.scores.add(forecast, result === 'win');
  }

  #meet({ player: id, arm, segment }: Enrolment): Participant {
    let player = this.#latest?.id === id ? this.#latest : this.#playersById.get(id);
    if (!player) {
      player = {
        id,
        index: this.players.length,
        arm: undefined,
        inSeveralArms: false,
        isExcluded: this.#source.excludedPlayers?.has(id) ?? false,
        segment: undefined,
        enrolledAt: undefined,
        firstSeenAt: undefined,
        finished: undefined,
        firstRating: undefined,
      };
      this.#playersById.set(id, player);
      this.players.push(player);
    }
    this.#latest = player;
    if (arm !== undefined && arm !== player.arm) {
      player.inSeveralArms = player.arm !== undefined;
      player.arm ??= arm;
      this.#noteArm(player.arm);
    }
    player.segment ??= segment;
    return player;
  }

  #noteArm(arm: string): void {
    const { maxArms = Number.POSITIVE_INFINITY } = this.#source;
    if (this.arms.add(arm).size > maxArms)
      throw new InputError(
        `there are more than ${maxArms} arms; is that the right column? Name it with --column arm=NAME`,
      );
  }

  #level({ level: id, skills }: StudyOutcome): PlayedLevel {
    let level = this.#levelsById.get(id);
    if (!level) {
      level = { id, index: this.levels.length, skills: undefined };
      this.#levelsById.set(id, level);
      this.levels.push(level);
    }
    if (skills?.length) level.skills ??= skills;
    return level;
  }
}
