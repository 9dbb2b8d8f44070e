import type { Terms } from '../../../core/rating/model.ts';
import type { Rules } from '../../../core/rules.ts';
import type { Game } from '../../games/store/games.ts';
import { settleAll } from '../../platform/batching.ts';
import { followsWrite, toJson } from '../../platform/items.ts';
import { singletonKey } from '../../platform/keys.ts';
import { Store } from '../../platform/store.ts';
import type { Consistency } from '../../platform/table.ts';
import { ScienceStore } from '../../science/store/state.ts';
import { PLAY_ITEMS } from './items.ts';

interface TermsItem {
  writes: number;
  /** The model that learned them. They mean nothing to another. */
  model: string;
  /** Those of an earlier generation give way to the ones that the flip brought. */
  gen?: number;
  terms: string;
}

export interface LearnedRules {
  rules: Rules;
  writes: number;
  /** The generation to learn for; absent if the stored terms are already of a later one. */
  generation: number | undefined;
  /** The writes of the item that `rules.science` came from. */
  scienceWrites: number;
}

/** What a game's model has learned about the game as a whole. */
export class TermStore extends Store {
  /** The game's rules with all that it has learned. */
  async rulesOf(game: Game, consistency: Consistency): Promise<LearnedRules> {
    const [learned, stored] = await settleAll([
      this.#withTerms(game, consistency),
      game.rules.questions.size > 0 ? ScienceStore.of(this.table).get(game.uid, consistency) : undefined,
    ]);
    const rules = stored ? { ...learned.rules, science: stored.science } : learned.rules;
    return { ...learned, rules, scienceWrites: stored?.writes ?? 0 };
  }

  async #withTerms(
    { uid, rules, generation: inForce }: Game,
    consistency: Consistency,
  ): Promise<Omit<LearnedRules, 'scienceWrites'>> {
    const item =
      rules.model.learn && (await this.table.get(singletonKey(PLAY_ITEMS.terms, uid), consistency));
    const generation = inForce?.number ?? 0;
    if (!item) return { rules, writes: 0, generation };
    const { writes, model, terms, gen = 0 } = PLAY_ITEMS.terms.open<TermsItem>(item);
    const usable = gen >= generation && model === rules.settings.model.name;
    return {
      rules: usable ? { ...rules, terms: JSON.parse(terms) } : rules,
      writes,
      generation: gen > generation ? undefined : generation,
    };
  }

  /** Tried once. Losing the race loses one batch of a sample, which is cheaper than queueing on a hot item. */
  async offer(uid: string, from: LearnedRules, terms: Terms): Promise<void> {
    if (from.generation === undefined) return;
    const item = {
      writes: from.writes + 1,
      gen: from.generation,
      model: from.rules.settings.model.name,
      terms: toJson(terms),
    };
    await this.table.put(
      { ...singletonKey(PLAY_ITEMS.terms, uid), ...PLAY_ITEMS.terms.stamp, ...item },
      followsWrite(item.writes),
    );
  }
}
