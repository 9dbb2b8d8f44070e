import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileRules } from '../../../lib/core/compile-rules.ts';
import { createLevel } from '../../../lib/core/level.ts';
import { createPlayer } from '../../../lib/core/player.ts';
import { createRandom } from '../../../lib/core/random.ts';
import { createForecaster } from '../../../lib/core/selection/forecaster.ts';
import { forecastSlack, placeLevel, toListing } from '../../../lib/core/selection/listing.ts';
import { resolveSettings } from '../../../lib/core/settings.ts';

const defaultRules = compileRules(resolveSettings({}), 1);

function playedLevel(rating, deviation, wins = 1) {
  const tally = { wins, losses: 0, skips: 0, done: 0 };
  return { ...createLevel(defaultRules, 'a', 0), estimate: { rating, deviation }, tally, learned: true };
}

describe('placeLevel', () => {
  const listed = { rating: 1500, deviation: 100, exact: false, results: 1 };

  it('keeps a listing until the level has moved noticeably', () => {
    expect(placeLevel(playedLevel(1525, 80), listed)).toBe(listed);
    expect(placeLevel(playedLevel(1526, 100), listed)).toMatchObject({ rating: 1526, exact: false });
    expect(placeLevel(playedLevel(1500, 79), listed)).toMatchObject({ deviation: 79, exact: false });
  });

  it('withdraws the claim to be exact at the first move', () => {
    expect(placeLevel(playedLevel(1501, 100), { ...listed, exact: true }).exact).toBe(false);
  });

  it('counts results exactly at first, then by doublings', () => {
    const counted = [3, 16, 31, 32, 100].map(
      (wins) => placeLevel(playedLevel(1500, 100, wins), listed).results,
    );
    expect(counted).toEqual([3, 16, 16, 32, 64]);
  });
});

describe('forecastSlack', () => {
  const models = ['ratings', 'level-deviation', 'both-deviations'].map((forecast) => ({
    model: { name: 'glicko2', forecast },
  }));

  it.each([{}, ...models])('bounds the error of a forecast from a listing, with %j', (settings) => {
    const rules = compileRules(resolveSettings(settings), 1);
    const bounded = (seed) => {
      const random = createRandom(seed);
      const estimate = { rating: 1500 + (random() - 0.5) * 8000 * random(), deviation: 350 * random() ** 2 };
      const forecaster = createForecaster(rules, { ...createPlayer(rules, 'ann'), estimate }, 0);
      const place = { rating: 1500, deviation: 350 * random(), exact: false, results: 1 };
      // The error is greatest at the corners of what a listing tolerates.
      for (const moved of [-25, 25]) {
        for (const narrowed of [-19.999, 19.999]) {
          const level = playedLevel(1500 + moved, Math.max(0, Math.min(350, place.deviation + narrowed)));
          const listing = toListing(level, place);
          const forecast = forecaster.ofListing(listing);
          if (placeLevel(level, place) !== place) return false;
          if (Math.abs(forecaster.ofLevel(level) - forecast) > forecastSlack(listing, forecast)) return false;
        }
      }
      return true;
    };
    fc.assert(fc.property(fc.nat(), bounded), { seed: 1, numRuns: 10_000 });
  });
});
