import { randomBytes } from 'node:crypto';
import type { Terms } from '../../../core/rating/model.ts';
import { compileOwnRules, type Rules } from '../../../core/rules.ts';
import type { Settings } from '../../../core/settings.ts';
import { createCache } from '../../platform/cache.ts';
import { retry } from '../../platform/retry.ts';
import { CACHE_MS, Store } from '../../platform/store.ts';
import type { Key } from '../../platform/table.ts';
import { GAME_ITEMS } from './items.ts';

export function gamePartition(name: string): string {
  return `game#${name}`;
}

export function settingsKey(name: string, version: number): Key {
  return { pk: gamePartition(name), sk: `settings#${String(version).padStart(10, '0')}` };
}

/** What the last flip put in force. */
export interface Generation extends Omit<GenerationStart, 'model'> {
  number: number;
  /** The first version of the settings with the present model. */
  modelSince: number;
  /** What undoing the flip goes back to. An undo has none, so that running it twice does no harm. */
  previous?: GenerationStart | undefined;
}

/** What a generation begins with. */
export interface GenerationStart {
  /** Absent if the model stays as it is. */
  model?: Settings['model'] | undefined;
  /** What the model starts out knowing. */
  terms: Terms;
  /** The epoch of erasures when its ratings were worked out: it holds nothing of anyone erased before. */
  epoch?: number | undefined;
  /** It leaves out what was made void in the generations before this one. */
  voidsBefore?: number | undefined;
}

export interface Game {
  name: string;
  /** Differs from that of any earlier game of the same name. */
  uid: string;
  /** Without the terms learned in this generation, which `TermStore.rulesOf` adds. */
  rules: Rules;
  /** Absent until it is first rebuilt. */
  generation?: Generation | undefined;
}

/** Whether a record's `evidence` was written by a model that has since been replaced. */
export function isOfEarlierModel({ generation }: Game, record: { settings: number }): boolean {
  return record.settings < (generation?.modelSince ?? 0);
}

/** One immutable version of a game's settings. The highest is in force; one without settings is a deletion. */
interface SettingsItem {
  number: number;
  uid?: string;
  settings?: string;

  generation?: string | undefined;
}

async function resolveRules(settings: Settings, version: number): Promise<Rules> {
  return (await import('./resolve-rules.ts')).resolveRules(settings, version);
}

async function openGame(name: string, item: SettingsItem & { version?: number }): Promise<Game | undefined> {
  const { number, uid, generation: json } = item;
  if (!uid || !item.settings) return undefined;

  const generation: Generation | undefined = json && JSON.parse(json);
  const settings: Settings = JSON.parse(item.settings);
  // Settings are stored whole, so only those of an earlier format, and an experiment's arms, need resolving.
  const rules =
    item.version === GAME_ITEMS.settings.version && !settings.experiment
      ? compileOwnRules(settings, number)
      : await resolveRules(settings, number);
  return { name, uid, rules: generation ? { ...rules, terms: generation.terms } : rules, generation };
}

export class GameStore extends Store {
  readonly #cache = createCache<string, Game>({ max: 1000, ttl: CACHE_MS });

  /** `minVersion` is a version of the settings that the caller knows to exist. */
  async get(name: string, minVersion = 0): Promise<Game | undefined> {
    const cached = this.#cache.get(name);
    return cached && cached.rules.version >= minVersion ? cached : (await this.#load(name)).game;
  }

  /** Creates the game, or adds a version if the settings differ. `check` may refuse the change by throwing. */
  put(name: string, settings: Settings, check: (current: Game) => Promise<void>): Promise<Game> {
    return retry('saving the settings', async () => {
      const { game, number } = await this.#load(name);
      const json = JSON.stringify(settings);
      if (game && JSON.stringify(game.rules.settings) === json) return game;
      if (game) await check(game);
      const uid = game?.uid ?? randomBytes(9).toString('base64url');
      const sameModel = game?.rules.settings.model.name === settings.model.name;
      const generation =
        game?.generation && JSON.stringify({ ...game.generation, ...(!sameModel && { terms: [] }) });
      return (await this.#append(name, { number: number + 1, uid, settings: json, generation }))
        ? this.get(name, number + 1)
        : undefined;
    });
  }

  /** Puts a run's generation, model and terms in force in one write, once. `learned` is kept for an undo. */
  async flip(
    { name, uid }: Game,
    run: GenerationStart & { generation: number; undo: boolean },
    learned: Terms,
  ): Promise<void> {
    await retry('flipping the generation', async () => {
      const { game, number } = await this.#load(name);
      if (game?.uid !== uid || (game.generation?.number ?? 0) >= run.generation) return true;
      const { settings } = game.rules;
      const model = run.model ?? settings.model;
      const generation: Generation = {
        number: run.generation,
        terms: run.terms,
        epoch: run.epoch,
        voidsBefore: run.voidsBefore,
        modelSince: model.name === settings.model.name ? (game.generation?.modelSince ?? 0) : number + 1,
        previous: run.undo
          ? undefined
          : {
              model: run.model && settings.model,
              terms: learned,
              epoch: game.generation?.epoch,
              voidsBefore: game.generation?.voidsBefore ?? game.generation?.number,
            },
      };

      // The run's model may have been stored by an earlier release.
      const next = await resolveRules({ ...settings, model }, number + 1);
      await this.#append(name, {
        number: number + 1,
        uid,
        settings: JSON.stringify(next.settings),
        generation: JSON.stringify(generation),
      });
      // The next attempt sees whether that went through, and refreshes the cache.
      return undefined;
    });
  }

  /** Makes the game unreachable. Its items stay until they are purged. */
  async delete({ name, uid }: Game): Promise<void> {
    await retry('deleting the game', async () => {
      const { game, number } = await this.#load(name);
      return game?.uid !== uid || (await this.#append(name, { number: number + 1 })) || undefined;
    });
    this.#cache.delete(name);
  }

  #append(name: string, version: SettingsItem): Promise<boolean> {
    const item = {
      ...settingsKey(name, version.number),
      ...GAME_ITEMS.settings.stamp,
      ...version,

      createdAt: Date.now(),
    };
    return this.table.put(item, { text: 'attribute_not_exists(#pk)' });
  }

  async #load(name: string): Promise<{ game: Game | undefined; number: number }> {
    const { items } = await this.table.query({ partition: gamePartition(name), descending: true, limit: 1 });
    const item = items[0] ? GAME_ITEMS.settings.open<SettingsItem>(items[0]) : { number: 0 };
    const { number } = item;
    const game = await openGame(name, item);
    // A slow read must not put back what a later one replaced.
    if ((this.#cache.peek(name)?.rules.version ?? 0) <= number) this.#cache.set(name, game);
    return { game, number };
  }
}
