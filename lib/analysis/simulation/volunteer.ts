import { mean } from 'd3-array';
import type { Random } from '../../core/random.ts';
import { logistic, POINTS_PER_LOGIT } from '../../core/rating/model.ts';
import { drawNormal, randomFor, type TrueLevel, type World } from './world.ts';

const DAY = 86_400_000;
const START = Date.UTC(2025, 0, 1);

// Every number here is an assumption, not a finding. docs/guides/simulation.md lists them.
const PRACTICE_ATTEMPTS = 20;
const PATIENCE_LOG_SPREAD = 1.1;
const FRUSTRATION_PER_LOSS = 0.5;
const BORING_CHANCE = 0.8;
const BREAK_CHANCE = 0.04;
const EVEN_LEVEL_SECONDS = 60;

export interface Play {
  won: boolean;
  /** The true chance of a win. */
  chance: number;
  seconds: number;
}

/** A synthetic player, who learns, and leaves when their patience is spent. */
export class Volunteer {
  readonly id: string;
  /** When they next play, in milliseconds since 1970. */
  time: number;
  /** A lost level that they will try again. */
  retrying: TrueLevel | undefined;
  attempts = 0;

  readonly #world: World;
  readonly #random: Random;
  readonly #talent: number;
  readonly #potential: number;
  readonly #skillOffsets = new Map<string, number>();
  #patience: number;
  #lossesInARow = 0;

  constructor(world: World, index: number, meanRating: number) {
    this.id = `player-${index + 1}`;
    this.time = START + Math.round((index / world.players) * world.days * DAY);
    this.#world = world;
    this.#random = randomFor(world, this.id);
    this.#talent = meanRating + world.playerSpread * drawNormal(this.#random);
    this.#potential = world.learning * 2 * this.#random();
    this.#patience = world.patience * Math.exp(PATIENCE_LOG_SPREAD * drawNormal(this.#random));
  }

  get hasLeft(): boolean {
    return this.#patience <= 0;
  }

  /** Their true rating now, over all skills. */
  get rating(): number {
    return this.#talent + this.#potential * (1 - Math.exp(-this.attempts / PRACTICE_ATTEMPTS));
  }

  play(level: TrueLevel): Play {
    const random = this.#random;
    const offset = mean(level.edit.skills ?? [], (skill) => this.#offsetFor(skill)) ?? 0;
    const chance = logistic((this.rating + offset - level.rating) / POINTS_PER_LOGIT);
    const won = random() < chance;
    const seconds = Math.ceil(EVEN_LEVEL_SECONDS * (1.5 - chance) * Math.exp(drawNormal(random) / 2));

    this.attempts++;
    this.#lossesInARow = won ? 0 : this.#lossesInARow + 1;
    const boredom = won ? Math.max(0, (chance - BORING_CHANCE) / (1 - BORING_CHANCE)) : 0;
    this.#patience -= 1 + boredom + FRUSTRATION_PER_LOSS * this.#lossesInARow;
    this.retrying = random() < this.#world.retry && !won ? level : undefined;
    const pause = random() < BREAK_CHANCE ? Math.round(DAY * Math.exp(drawNormal(random))) : 0;
    this.time += seconds * 1000 + pause;
    return { won, chance, seconds };
  }

  #offsetFor(skill: string): number {
    const offset =
      this.#skillOffsets.get(skill) ??
      this.#world.skillSpread * drawNormal(randomFor(this.#world, `${this.id} ${skill}`));
    this.#skillOffsets.set(skill, offset);
    return offset;
  }
}
