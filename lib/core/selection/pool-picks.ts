import { hasOneResultToGo, type Level } from '../level.ts';
import { createRandom, scramble } from '../random.ts';
import { levelsAreFrozen } from '../rules.ts';
import type { PolicyName } from './constants.ts';
import type { Pick, Picker } from './picker.ts';
import * as policies from './policies.ts';
import { findLevels, type Search } from './search.ts';
import { seenIn, startCycle } from './seen.ts';
import { linksAhead } from './skills.ts';
import { read, type Steps } from './source.ts';

/** How many other levels each further search tries, when someone else holds the one picked. */
const SWAPS = [1, 3, 9, 18];

/** The policies that match a level to the player. They follow the skill chain, and they explore. */
const MATCHING: readonly PolicyName[] = ['windowed', 'closest', 'most-informative'];

type Wish = Partial<Search> & { count: number; avoided?: readonly (number | undefined)[] };

/** Picks for one player from one pool. */
export class PoolPicker {
  readonly #picker: Picker;
  readonly #pool: string;
  readonly #policyName: PolicyName;
  #picked = 0;

  constructor(picker: Picker, pool: string) {
    const { rules } = picker;
    this.#picker = picker;
    this.#pool = pool;
    this.#policyName = rules.pools.get(pool)?.policy ?? rules.settings.policy;
  }

  /** Fewer than `count` means that the pool has no more for this request. */
  *pick(count: number): Steps<Pick[]> {
    const explored = yield* this.#explore(count);
    this.#picked += explored.length;
    const levels = explored.length < count ? yield* this.#findOrRecycle(count - explored.length) : [];
    this.#picked += levels.length;
    const picks: Pick[] = [];
    for (const level of levels)
      picks.push({ level: yield* this.#holdOrSwap(level), reason: this.#policyName });
    for (const level of explored) picks.push({ level: yield* this.#holdOrSwap(level), reason: 'exploring' });
    return picks;
  }

  /** The matched level, between an easier and a harder one where the pool has them. */
  *pickChoices(): Steps<Pick[]> {
    const { forecaster, rules } = this.#picker;
    const [matched] = yield* this.#findOrRecycle(1);
    if (!matched) return [];
    const odds = forecaster.ofLevel(matched);
    const beside = (shift: number): Steps<Level[]> =>
      this.#find({
        count: 1,
        optional: true,
        policy: this.#chained(policies.closestPast(forecaster, odds, odds + shift)),
      });
    const easier = yield* beside(rules.settings.choiceSpread);
    const harder = yield* beside(-rules.settings.choiceSpread);
    return [
      ...easier.map((level): Pick => ({ level, reason: 'closest', choice: 'easier' })),
      { level: matched, reason: this.#policyName, choice: 'matched' },
      ...harder.map((level): Pick => ({ level, reason: 'closest', choice: 'harder' })),
    ];
  }

  *#explore(count: number): Steps<Level[]> {
    const { rules, player, forecaster, seed } = this.#picker;
    // A newcomer's first level decides whether they stay, so it is never an experiment.
    if (
      !MATCHING.includes(this.#policyName) ||
      levelsAreFrozen(rules.settings) ||
      player.lastLevel === undefined
    )
      return [];
    const explorations = Math.floor(count * rules.settings.explore + createRandom(~seed + this.#picked)());
    if (explorations === 0) return [];
    const policy = policies.exploring(forecaster, rules.settings.window);
    return yield* this.#find({
      count: explorations,
      optional: true,
      policy: this.#withinReach(policy),
      seed: scramble(seed),
    });
  }

  /** No cycle opens with the level just played, if there is another. */
  *#findOrRecycle(count: number): Steps<Level[]> {
    const picker = this.#picker;
    const seen = seenIn(picker.player.seen, this.#pool);
    const begun = seen.inline !== '' || seen.spilled;
    if (begun || seen.cycle === 0) {
      const unseen = yield* this.#find({ count });
      // Someone who has answered a task is not asked again: a second answer of theirs is no second opinion.
      const mayRecycle = begun && picker.rules.settings.recycle && !seen.answered && this.#picked === 0;
      if (unseen.length > 0 || !mayRecycle) return unseen;
    }

    const cycle = { pool: this.#pool, cycle: begun ? seen.cycle + 1 : seen.cycle };
    const recycled = startCycle(picker.player.seen, cycle);
    const wish = { count, seen: seenIn(recycled, this.#pool) };
    const avoided =
      this.#policyName === 'fixed-order' ? [] : [picker.player.lastLevel, ...(picker.ask.recent ?? [])];
    const others = yield* this.#find({ ...wish, avoided });
    const levels = others.length > 0 ? others : yield* this.#find(wish);
    if (begun && levels.length > 0) {
      picker.player = { ...picker.player, seen: recycled };
      picker.cycles.push(cycle);
    }
    return levels;
  }

  /** A level that needs one more result goes to one player at a time, unless nothing else is to be had. */
  *#holdOrSwap(picked: Level): Steps<Level> {
    if (yield* this.#hold(picked)) return picked;
    for (const count of SWAPS) {
      const others = yield* this.#find({ count, optional: true });
      for (const [index, level] of others.entries()) {
        if (!(yield* this.#hold(level))) continue;
        // Those that were not tried may serve another of this request's swaps.
        for (const { id } of others.slice(index + 1)) this.#picker.taken.delete(id);
        return level;
      }
      if (others.length < count) break;
    }
    return picked;
  }

  *#hold(level: Level): Steps<boolean> {
    return !hasOneResultToGo(level) || (yield* read(this.#picker.source.hold(level.id)));
  }

  *#find({ avoided = [], ...wish }: Wish): Steps<Level[]> {
    const { rules, player, source, seed, taken } = this.#picker;
    const levels = yield* findLevels({
      source,
      policy: wish.policy ?? this.#policy(),
      seen: wish.seen ?? seenIn(player.seen, this.#pool),
      allows: ({ id, ordinal }) =>
        !taken.has(id) && !rules.tutorialSteps.has(id) && !avoided.includes(ordinal),
      count: wish.count,
      seed: wish.seed ?? seed,
      optional: wish.optional,
    });
    for (const { id } of levels) taken.add(id);
    return levels;
  }

  #policy(): policies.Policy {
    const { rules, player, forecaster } = this.#picker;
    switch (this.#policyName) {
      case 'windowed':
        return this.#chained(policies.windowed(forecaster, rules.settings.window));
      case 'closest':
        return this.#chained(policies.closest(forecaster, forecaster.desired));
      case 'most-informative':
        return this.#chained(policies.mostInformative(forecaster, player.estimate));
      case 'random':
        return policies.RANDOM;
      case 'increasing':
        return policies.INCREASING;
      case 'fixed-order':
        return policies.fixedOrder(rules.settings.order);
      case 'fewest-results':
        return policies.FEWEST_RESULTS;
    }
  }

  #chained(policy: policies.Policy): policies.Policy {
    const { rules, player } = this.#picker;
    return rules.chain.size > 0
      ? policies.withinChain(policy, linksAhead(rules.chain, player.skills))
      : policy;
  }

  /** As `#chained`, but the chain does not widen. */
  #withinReach(policy: policies.Policy): policies.Policy {
    const { rules, player } = this.#picker;
    const links = linksAhead(rules.chain, player.skills);
    return policies.withinChain(policy, (skills) => (links(skills) > 0 ? Infinity : 0));
  }
}
