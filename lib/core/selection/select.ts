import { createLevel } from '../level.ts';
import { FIRST_RUN, type Player } from '../player.ts';
import { hashText } from '../random.ts';
import { type Rules, servedPools } from '../rules.ts';
import { createForecaster } from './forecaster.ts';
import { pickOpeners } from './openers.ts';
import type { Ask, Pick, Picker } from './picker.ts';
import { widenings } from './policies.ts';
import { drawThroughGates } from './pools.ts';
import type { NextReply, Offer } from './reply.ts';
import { type Cycle, isRepeat, seenIn } from './seen.ts';
import { type LevelSource, read, type Steps } from './source.ts';

export interface Selection {
  /** Without the levels' data, which the caller adds. */
  reply: NextReply;
  /** The cycles that these picks began. The caller applies them to the player with `recycle`. */
  cycles: Cycle[];
}

/** Picks a player's next levels. The same player, levels and settings give the same picks. */
export function* selectLevels(rules: Rules, player: Player, ask: Ask, source: LevelSource): Steps<Selection> {
  const forecaster = createForecaster(rules, player, ask.time);
  const seed = hashText(`${rules.settings.seed} ${player.sequence} ${player.id}`);
  const picker: Picker = { rules, player, ask, source, forecaster, seed, cycles: [], taken: new Set() };
  const count = ask.choices ? 1 : ask.count;

  const openers = yield* pickOpeners(picker, count);
  const { picks, locked } = yield* drawThroughGates(picker, count - openers.length, openers.length > 0);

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
    reason === 'repeating' ||
    (ordinal >= 0 && (ordinal === player.lastLevel || isRepeat(seenIn(player.seen, pool), ordinal)));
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
