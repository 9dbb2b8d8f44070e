// The `default` preset beside its peers in simulated games, where the truth is known.
import { mean, range } from 'd3-array';
import {
  Simulation,
  type SimulationResult,
  type WorldInput,
} from '../../lib/analysis/simulation/simulate.ts';
import type { LevelEdit } from '../../lib/core/level.ts';
import { resolveSettings, type SettingsInput } from '../../lib/core/settings.ts';
import { printHeader, printRow } from './table.ts';

interface Game {
  poolSize: number;
  players: number;
  learning: number;
  desiredWinRate: number;
}

const GAMES: Game[] = [
  { poolSize: 70, players: 1500, learning: 0, desiredWinRate: 0.8 },
  { poolSize: 70, players: 1500, learning: 300, desiredWinRate: 0.7 },
  { poolSize: 200, players: 2000, learning: 150, desiredWinRate: 0.6 },
  { poolSize: 500, players: 3000, learning: 150, desiredWinRate: 0.85 },
];

/** Levels for every player, rated exactly. What gap is left comes from not knowing the player. */
const PERFECT_POOL: LevelEdit[] = range(400).map((index) => ({
  id: `level-${index}`,
  rating: 400 + 5 * index,
  deviation: 0,
}));

interface Run extends SimulationResult {
  /** How far the mean level error moved while the second half of the players arrived. */
  slide: number;
}

function run(settings: SettingsInput, world: WorldInput & { players: number }, catalogue?: LevelEdit[]): Run {
  const simulation = new Simulation(resolveSettings(settings), world, catalogue);
  let halfway: number | undefined;
  for (const _ of simulation.run()) {
    if (simulation.game.players.size >= world.players / 2) halfway ??= simulation.result().levels.drift;
  }
  const result = simulation.result();
  return { ...result, slide: Math.abs((result.levels.drift ?? Number.NaN) - (halfway ?? Number.NaN)) };
}

const average = (runs: Run[], measure: (run: Run) => number | undefined): number =>
  mean(runs, measure) ?? Number.NaN;
const gap = (runs: Run[]): number => average(runs, ({ winRate }) => winRate?.gap);
const error = (runs: Run[]): number => average(runs, ({ levels }) => levels.error);
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export function compareInWorlds(seeds: number): void {
  printHeader(
    ...['Levels', 'Desired', 'Learning', 'Hopeless', 'Truly', 'Repeats'],
    ...['Gap', 'Of Paradox', 'At best', 'Level error', 'Of Glicko-2', 'Slide'],
  );
  for (const { desiredWinRate, ...world } of GAMES) {
    const runs = (settings: SettingsInput, catalogue?: LevelEdit[]): Run[] =>
      range(1, seeds + 1).map((seed) => run({ ...settings, desiredWinRate }, { ...world, seed }, catalogue));
    const ours = runs({});
    const paradox = runs({ preset: 'paradox' });
    const glicko = runs({ model: { name: 'glicko2' } });
    const perfect = runs({ explore: 0, placement: 0, tooHard: null }, PERFECT_POOL);
    printRow(
      world.poolSize,
      desiredWinRate,
      world.learning,
      percent(average(ours, ({ winRate }) => winRate?.hopeless)),
      percent(average(ours, ({ winRate }) => winRate?.trulyHopeless)),
      percent(average(ours, ({ winRate }) => winRate?.repeats)),
      gap(ours).toFixed(3),
      (gap(ours) / gap(paradox)).toFixed(2),
      (gap(perfect) / gap(paradox)).toFixed(2),
      error(ours).toFixed(0),
      (error(ours) / error(glicko)).toFixed(2),
      average(ours, ({ slide }) => slide).toFixed(0),
    );
  }
}
