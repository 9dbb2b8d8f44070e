import { mean, median } from 'd3-array';
import TinyQueue from 'tinyqueue';
import { MemoryGame } from '../../core/engine/memory-game.ts';
import { InputError, parseInput } from '../../core/input.ts';
import type { LevelEdit } from '../../core/level.ts';
import type { OutcomeRecord } from '../../core/outcome.ts';
import type { Settings } from '../../core/settings.ts';
import { countResults } from '../../core/tally.ts';
import { type ScoreSummary, Scores } from '../scores.ts';
import { type LevelAccuracy, levelAccuracy, type RatedLevel, rootMeanSquare } from './accuracy.ts';
import { ServedLevels, type WinRates } from './served.ts';
import { Volunteer } from './volunteer.ts';
import { createLevels, type TrueLevel, type WorldInput, worldSchema } from './world.ts';

export type { WorldInput };

const ENGAGEMENT = ['seconds', 'attempted', 'completed', 'highestCompleted', 'peakRating'] as const;
type Engagement = (typeof ENGAGEMENT)[number];

export interface SimulationResult {
  outcomes: number;
  players: number;
  levels: LevelAccuracy;
  /** The root mean square of rating minus truth, as each player leaves. */
  playerError: number | undefined;
  winRate: WinRates | undefined;
  scores: ScoreSummary;
  /** Per player. It follows from how the synthetic players are assumed to behave, and is no evidence about real ones. */
  assumedEngagement: Record<Engagement, { mean: number | undefined; median: number | undefined }>;
  ratings: RatedLevel[];
}

/** A volunteer in the game, with the measures so far. */
interface Stay extends Record<Engagement, number | undefined> {
  volunteer: Volunteer;
  seconds: number;
  attempted: number;
  completed: number;
}

/** Synthetic players in one game, served by its own selection and rated by its own model. */
export class Simulation {
  readonly game: MemoryGame;
  readonly #levels: Map<string, TrueLevel>;
  readonly #stays: Stay[];
  readonly #scores = new Scores();
  readonly #served = new ServedLevels();

  constructor(settings: Settings, input: WorldInput = {}, catalogue?: readonly LevelEdit[]) {
    const world = parseInput(worldSchema, input);
    const start = settings.playerStart.rating;
    this.game = new MemoryGame(settings);
    this.#levels = createLevels(world, start, catalogue);
    for (const { edit } of this.#levels.values()) this.game.editLevel(edit);
    for (const id of [...settings.tutorial, settings.firstLevel]) {
      if (id !== null && !this.#levels.has(id))
        this.#levels.set(id, { edit: { id }, rating: start - 2 * world.levelSpread });
    }
    this.#stays = Array.from({ length: world.players }, (_, index) => ({
      volunteer: new Volunteer(world, index, start),
      seconds: 0,
      attempted: 0,
      completed: 0,
      highestCompleted: undefined,
      peakRating: undefined,
    }));
  }

  /** Plays until everyone has left, in order of time. */
  *run(): Generator<OutcomeRecord> {
    const waiting = new TinyQueue([...this.#stays], (a, b) => a.volunteer.time - b.volunteer.time);
    for (let stay = waiting.pop(); stay; stay = waiting.pop()) {
      const record = this.#turn(stay);
      if (!record) continue;
      yield record;
      if (!stay.volunteer.hasLeft) waiting.push(stay);
    }
    if (this.game.players.size === 0) {
      throw new InputError('there is no level to serve: the pools in use need an active one');
    }
  }

  result(): SimulationResult {
    const { game } = this;
    const ratings = [...this.#levels].flatMap(([id, truth]): RatedLevel[] => {
      const level = game.levels.get(id);
      if (!level || game.rules.tutorialSteps.has(id)) return [];
      return [
        { id, trueRating: truth.rating, rating: level.estimate.rating, plays: countResults(level.tally) },
      ];
    });
    const playerErrors = this.#stays.flatMap(({ volunteer }) => {
      const player = game.players.get(volunteer.id);
      return player ? [player.estimate.rating - volunteer.rating] : [];
    });
    const engagement = ENGAGEMENT.map((measure) => {
      const values = this.#stays.map((stay) => stay[measure]);
      return [measure, { mean: mean(values), median: median(values) }];
    });
    const scores = this.#scores.summary();
    return {
      outcomes: scores.count,
      players: this.#stays.length,
      levels: levelAccuracy(ratings),
      playerError: rootMeanSquare(playerErrors),
      winRate: this.#served.summary(),
      scores,
      assumedEngagement: Object.fromEntries(engagement),
      ratings,
    };
  }

  /** Undefined when the game has nothing left to offer. */
  #turn(stay: Stay): OutcomeRecord | undefined {
    const { volunteer } = stay;
    const { id: player, time, retrying } = volunteer;
    const reply = retrying ? undefined : this.game.next(player, { count: 1, time, consent: true });
    const offer = reply?.levels[0];
    const level = retrying ?? (offer && this.#levels.get(offer.id));
    if (!level) return undefined;

    const { won, chance, seconds } = volunteer.play(level);
    const id = String(volunteer.attempts);
    const result = won ? 'win' : 'loss';
    const record = this.game.record({ id, player, level: level.edit.id, result, time, seconds }, time);
    this.#scores.addRecord(record);
    if (reply && offer) this.#served.add(offer, reply.desiredWinRate, chance);

    stay.seconds += seconds;
    stay.attempted++;
    stay.peakRating = Math.max(stay.peakRating ?? record.before.rating, record.after.rating);
    if (won) {
      stay.completed++;
      stay.highestCompleted = Math.max(stay.highestCompleted ?? level.rating, level.rating);
    }
    return record;
  }
}

/** Runs a whole simulation. The same arguments give the same result. */
export function simulate(
  settings: Settings,
  world: WorldInput = {},
  catalogue?: readonly LevelEdit[],
): SimulationResult {
  const simulation = new Simulation(settings, world, catalogue);
  for (const _ of simulation.run());
  return simulation.result();
}
