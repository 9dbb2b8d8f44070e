import { expect, test } from 'vitest';
import { Simulation } from '../../../lib/analysis/simulation/simulate.ts';
import { resolveSettings } from '../../../lib/core/settings.ts';

test('the scale holds while players who never improve win four levels in five', () => {
  const world = { poolSize: 70, players: 1500, learning: 0, seed: 2 };
  const simulation = new Simulation(resolveSettings({ desiredWinRate: 0.8 }), world);
  let halfway: number | undefined;
  for (const _ of simulation.run()) {
    if (simulation.game.players.size >= world.players / 2) halfway ??= simulation.result().levels.drift;
  }
  expect(Math.abs(simulation.result().levels.drift - halfway)).toBeLessThan(30);
});
