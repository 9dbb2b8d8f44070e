import {
  type LevelRatings,
  levelRatings,
  type PlayerRatings,
  playerRatings,
  rerate,
  restate,
  withLevelRatings,
  withPlayerRatings,
} from '../../core/engine/rebuild.ts';
import { applyToLevel } from '../../core/engine/steps.ts';
import type { OutcomeRecord } from '../../core/outcome.ts';
import type { Player } from '../../core/player.ts';
import type { Rules } from '../../core/rules.ts';
import { type Game, isOfEarlierModel } from '../games/store/games.ts';
import { memoize } from '../platform/batching.ts';
import type { Entity } from '../platform/fold.ts';
import type { Table } from '../platform/table.ts';
import type { EntityType } from '../play/store/entities.ts';
import type { StoredLevel } from '../play/store/levels.ts';
import { LevelStore } from '../play/store/levels.ts';
import { LogStore } from '../play/store/log.ts';
import { playerHashOf } from '../play/store/log-ids.ts';
import { PlayerStore } from '../play/store/players.ts';
import { TombstoneStore } from '../play/store/tombstones.ts';

/** What a change of generation needs to know about players, or about levels. */
export interface Subject<State, Mark, Ratings> {
  type: EntityType;
  /** Gives nothing for an erased player. */
  read(id: string): Promise<Entity<State, Mark> | undefined>;
  write(entity: Entity<State, Mark>): Promise<boolean>;
  /** The sequence number or position of its latest outcome. */
  count(state: State): number;
  ratings(state: State): Ratings;
  withRatings(state: State, ratings: Ratings | undefined): State;
  /** Makes sure that reading the logs will find all that the entity has applied. */
  completeLog(entity: Entity<State, Mark>): Promise<void>;
  /** Adds outcomes to its ratings alone. */
  catchUp(state: State, records: readonly OutcomeRecord[]): Promise<State>;
}

export function playerSubject(
  table: Table,
  { uid }: Game,
  rules: Rules,
): Subject<Player, OutcomeRecord, PlayerRatings> {
  const readLevel = memoize((id) => LevelStore.of(table).get(uid, id, 'strong'));
  return {
    type: 'player',
    read: (id) => PlayerStore.of(table).find(uid, id),
    write: (entity) => PlayerStore.of(table).write(uid, entity),
    count: ({ sequence }) => sequence,
    ratings: playerRatings,
    withRatings: (player, ratings) => withPlayerRatings(rules, player, ratings),
    // A player's log is read together with their `last`.
    completeLog: async () => {},
    async catchUp(player, records) {
      const levels = await Promise.all(records.map(({ outcome }) => readLevel(outcome.level)));
      return records.reduce((before, record, index) => {
        const level = levels[index]?.state.level;
        if (!level) throw new Error('A record names a level that is not stored');
        return withPlayerRatings(rules, before, rerate(rules, before, level, record).player);
      }, player);
    },
  };
}

export function levelSubject(
  table: Table,
  game: Game,
  rules: Rules,
): Subject<StoredLevel, number, LevelRatings> {
  const { uid } = game;
  return {
    type: 'level',
    read: (id) => LevelStore.of(table).get(uid, id, 'strong'),
    write: (entity) => LevelStore.of(table).write(uid, entity),
    count: ({ position }) => position,
    ratings: ({ level }) => levelRatings(level),
    // With no place, it is listed afresh.
    withRatings: (state, ratings) => ({
      ...state,
      level: withLevelRatings(rules, state.level, ratings),
      place: undefined,
    }),
    async completeLog({ last }) {
      await Promise.all(
        last.map(async ([id, position]) => {
          if ((await LogStore.of(table).get(uid, id)).position) return;
          if (!(await TombstoneStore.of(table).isErased(uid, playerHashOf(id))))
            await LogStore.of(table).mark(uid, id, { position });
        }),
      );
    },
    async catchUp(state, records) {
      const own = records.map((record) =>
        isOfEarlierModel(game, record) ? restate(rules, state.level, record) : record,
      );
      return { ...state, level: applyToLevel(rules, state.level, own) };
    },
  };
}
