// Which pools a player may play, and which of them fills each place in a reply.
import { countRated, progressOf } from '../player.ts';
import { hashText } from '../random.ts';
import { servedPools } from '../rules.ts';
import { DEFAULT_POOL } from './constants.ts';
import { curveAt } from './curves.ts';
import type { Pick, Picker } from './picker.ts';
import { PoolPicker } from './pool-picks.ts';
import type { Steps } from './source.ts';

interface OpenPool {
  picker: PoolPicker;
  share: number;
}

/** Everyone starts at the same rating, so one that rests on too few results is `unproven`. */
type Gate = 'open' | 'unproven' | 'shut';

function gateOf({ rules, player }: Picker, pool: string): Gate {
  const minRating = rules.pools.get(pool)?.minRating;
  if (minRating === undefined) return 'open';
  if (player.estimate.rating < minRating) return 'shut';
  return countRated(player) >= rules.settings.minResults ? 'open' : 'unproven';
}

function poolsAt(picker: Picker, names: readonly string[], gate: Gate): OpenPool[] {
  const { rules, player, ask } = picker;
  return names
    .filter((name) => gateOf(picker, name) === gate)
    .map((name) => ({
      picker: new PoolPicker(picker, name),
      share: ask.pool === undefined ? curveAt(rules.pools.get(name)?.share ?? 1, progressOf(player)) : 1,
    }))
    .filter(({ share }) => share > 0);
}

/**
 * A player who has nowhere to earn the results that a pool asks for is let in on their rating alone, or they would be
 * shut out for ever. `locked` says whether any pool was closed to them.
 */
export function* drawThroughGates(
  picker: Picker,
  count: number,
  hasOpeners: boolean,
): Steps<{ picks: Pick[]; locked: boolean }> {
  const { rules, ask } = picker;
  const names = ask.pool === undefined ? servedPools(rules) : [ask.pool];
  const picks = yield* drawFromPools(picker, poolsAt(picker, names, 'open'), count);
  const unproven = picks.length > 0 || hasOpeners ? [] : poolsAt(picker, names, 'unproven');
  if (unproven.length === 0 || (ask.pool !== undefined && (yield* hasLevelsElsewhere(picker))))
    return { picks, locked: names.some((name) => gateOf(picker, name) !== 'open') };
  return {
    picks: yield* drawFromPools(picker, unproven, count),
    locked: names.some((name) => gateOf(picker, name) === 'shut'),
  };
}

/** Whether any open pool would serve the player if asked. It holds no level and starts no cycle. */
function* hasLevelsElsewhere(picker: Picker): Steps<boolean> {
  const source = { ...picker.source, hold: () => true };
  const trial: Picker = { ...picker, source, cycles: [], taken: new Set() };
  const names = [...new Set([...servedPools(picker.rules), DEFAULT_POOL])];
  return (yield* drawFromPools(trial, poolsAt(trial, names, 'open'), 1)).length > 0;
}

/** Successive multiples of this fall evenly over [0, 1), so a player gets each pool's share without long streaks. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

function poolAt(pools: readonly OpenPool[], draw: number): OpenPool | undefined {
  let left = draw * pools.reduce((total, { share }) => total + share, 0);
  return (
    pools.find(({ share }) => {
      left -= share;
      return left < 0;
    }) ?? pools.at(-1)
  );
}

/** Draws a pool for each slot. The slots of a pool that runs out are drawn again among the others. */
function* drawFromPools(
  { rules, player, ask }: Picker,
  pools: readonly OpenPool[],
  count: number,
): Steps<Pick[]> {
  const [only] = pools;
  if (only && pools.length === 1 && count > 0)
    return yield* ask.choices ? only.picker.pickChoices() : only.picker.pick(count);

  const phase = hashText(`${rules.settings.seed} ${player.id}`) / 2 ** 32;
  // Grades are not plays, and would skip turns of the sequence.
  const turn = player.sequence - (player.tally.graded ?? 0);
  const slots = Array.from({ length: count }, (_, slot) => ({
    draw: (phase + (turn + slot) * GOLDEN_RATIO) % 1,
    picks: [] as Pick[],
  }));

  let open = pools;
  for (
    let empty = slots;
    empty.length > 0 && open.length > 0;
    empty = slots.filter(({ picks }) => picks.length === 0)
  ) {
    const drawn = open;
    for (const pool of drawn) {
      const own = empty.filter(({ draw }) => poolAt(drawn, draw) === pool);
      if (own.length === 0) continue;
      const picks = yield* ask.choices ? pool.picker.pickChoices() : pool.picker.pick(own.length);
      for (const [index, slot] of own.entries())
        slot.picks = ask.choices ? picks : picks.slice(index, index + 1);
      if (picks.length < own.length) open = open.filter((other) => other !== pool);
    }
  }
  return slots.flatMap(({ picks }) => picks);
}
