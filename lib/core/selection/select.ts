import { createLevel } from '../level.ts';
import { FIRST_RUN, type Player, progressOf } from '../player.ts';
import { hashText } from '../random.ts';
import type { Rules } from '../rules.ts';
import { servedPools } from '../rules.ts';
import { curveAt } from './curves.ts';
import { createForecaster } from './forecaster.ts';
import { pickOpeners } from './openers.ts';
import type { Ask, Pick, Picker } from './picker.ts';
import { widenings } from './policies.ts';
import { PoolPicker } from './pool-picks.ts';
import type { NextReply, Offer } from './reply.ts';
import { type Cycle, isRepeat, seenIn } from './seen.ts';
import type { LevelSource, Steps } from './source.ts';
import { read } from './source.ts';

export interface Selection {
  /** Without the levels' data, which the caller adds. */
  reply: NextReply;
  /** The cycles that these picks began. The caller applies them to the player with `recycle`. */
  cycles: Cycle[];
}

interface OpenPool {
  picker: PoolPicker;
  share: number;
}

/** Picks a player's next levels. The same player, levels and settings give the same picks. */
export function* selectLevels(rules: Rules, player: Player, ask: Ask, source: LevelSource): Steps<Selection> {
  const forecaster = createForecaster(rules, player, ask.time);
  const seed = hashText(`${rules.settings.seed} ${player.sequence} ${player.id}`);
  const picker: Picker = { rules, player, ask, source, forecaster, seed, cycles: [], taken: new Set() };
  const count = ask.choices ? 1 : ask.count;

  const openers = yield* pickOpeners(picker, count);
  const { open, locked } = poolsFor(picker);
  const picks = yield* drawFromPools(picker, open, count - openers.length);

  const levels = [...openers, ...picks].map((pick) => toOffer(picker, pick));
  const aimed = levels.slice(openers.length).filter(({ choice = 'matched' }) => choice === 'matched');
  const gap = Math.max(
    0,
    ...aimed.map(({ winProbability }) => Math.abs(winProbability - forecaster.desired)),
  );
  const { window, runLosses, experiment } = rules.settings;
  const reply: NextReply = {
    levels,
    desiredWinRate: forecaster.desired,
    // Rounded because three steps of 0.05 are not quite 0.15 in binary.
    window: Math.round(widenings(gap, window) * window * 1e9) / 1e9,
    player: { rating: player.estimate.rating, deviation: player.estimate.deviation },
  };
  if (levels.length === 0) reply.empty = yield* whyEmpty(picker, locked);
  if (rules.arm && experiment) reply.experiment = { name: experiment.name, arm: rules.arm };
  if (runLosses !== null) {
    const run = player.run ?? FIRST_RUN;
    reply.run = { ...run, ended: run.losses >= runLosses };
  }
  return { reply, cycles: picker.cycles };
}

function* whyEmpty({ rules, source, ask }: Picker, locked: boolean): Steps<NextReply['empty']> {
  if (locked) return 'rating-too-low';
  if (ask.pool !== undefined) return 'nothing-left';
  for (const pool of servedPools(rules)) {
    const listings = yield* read(source.whole(pool, 'chance'));
    if (!listings || listings.some(({ id }) => !rules.tutorialSteps.has(id))) return 'nothing-left';
  }
  return (yield* read(source.hasStrays())) ? 'levels-outside-pools' : 'nothing-left';
}

function toOffer({ rules, player, forecaster }: Picker, { level, reason, choice }: Pick): Offer {
  const { id, pool, ordinal } = level;
  // Only gold has a rating while it is served, so every level of such a pool is shown as a new one.
  const shown = rules.questions.has(pool) ? createLevel(rules, id, ordinal) : level;
  const repeat =
    ordinal >= 0 && (ordinal === player.lastLevel || isRepeat(seenIn(player.seen, pool), ordinal));
  const offer: Offer = {
    id,
    rating: shown.estimate.rating,
    winProbability: forecaster.ofLevel(shown),
    pool,
    reason,
    repeat,
  };
  if (choice) offer.choice = choice;
  return offer;
}

/** `locked` says whether the player's rating keeps them out of any. */
function poolsFor(picker: Picker): { open: OpenPool[]; locked: boolean } {
  const { rules, player, ask } = picker;
  const progress = progressOf(player);
  const names = ask.pool === undefined ? servedPools(rules) : [ask.pool];
  const reached = names.filter((name) => progress.rating >= (rules.pools.get(name)?.minRating ?? -Infinity));
  const open = reached.map((name) => ({
    picker: new PoolPicker(picker, name),
    share: ask.pool === undefined ? curveAt(rules.pools.get(name)?.share ?? 1, progress) : 1,
  }));
  return { open: open.filter(({ share }) => share > 0), locked: reached.length < names.length };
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
  const phase = pools.length > 1 ? hashText(`${rules.settings.seed} ${player.id}`) / 2 ** 32 : 0;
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
