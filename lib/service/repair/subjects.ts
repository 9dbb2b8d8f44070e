import {
  type LevelRatings,
  levelRatings,
  type PlayerRatings,
  playerRatings,
  rejudge,
  rerate,
  restate,
  withLevelRatings,
  withPlayerRatings,
} from '../../core/engine/rebuild.ts';
import { applyToLevel } from '../../core/engine/steps.ts';
import type { Level } from '../../core/level.ts';
import type { OutcomeRecord } from '../../core/outcome.ts';
import type { Player } from '../../core/player.ts';
import type { Rules } from '../../core/rules.ts';
import { recount } from '../../core/science/votes.ts';
import { type Game, isOfEarlierModel } from '../games/store/games.ts';
import { memoize, settleAll } from '../platform/batching.ts';
import type { Entity } from '../platform/fold.ts';
import type { Services } from '../platform/services.ts';
import type { Table } from '../platform/table.ts';
import type { EntityType } from '../play/store/entities.ts';
import { type LevelEntity, LevelStore, type StoredLevel } from '../play/store/levels.ts';
import { LogStore } from '../play/store/log.ts';
import { logId, playerHashOf } from '../play/store/log-ids.ts';
import { PlayerStore } from '../play/store/players.ts';
import { TombstoneStore } from '../play/store/tombstones.ts';
import { AnswerStore } from '../science/answers.ts';
import { sendGrades } from '../science/grading.ts';
import { isVoidIn } from './protocol.ts';
import type { Run } from './store.ts';

/** What a change of generation needs to know about players, or about levels. */
export interface Subject<State, Mark, Ratings> {
  type: EntityType;
  /** Gives nothing for an erased player. */
  read(id: string): Promise<Entity<State, Mark> | undefined>;
  write(entity: Entity<State, Mark>): Promise<boolean>;
  /** The sequence number or position of its latest outcome. */
  count(state: State): number;
  ratings(state: State): Ratings;
  withRatings(entity: Entity<State, Mark>, ratings: Ratings | undefined): Promise<State>;
  /** For a step that finds its write made: does what `write` would have done after it. */
  finishWrite?(entity: Entity<State, Mark>): Promise<void>;
  /** Does what is left once it is in the generation. It may be called again. */
  afterAdopting?(entity: Entity<State, Mark>): Promise<void>;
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
    withRatings: async ({ state }, ratings) => withPlayerRatings(rules, state, ratings),
    // A player's log is read together with their `last`.
    completeLog: async () => {},
    async catchUp(player, records) {
      const levels = await settleAll(records.map(({ outcome }) => readLevel(outcome.level)));
      return records.reduce((before, record, index) => {
        const level = levels[index]?.state.level;
        if (!level) throw new Error('A record names a level that is not stored');
        const logged = rejudge(level, record);
        return logged
          ? withPlayerRatings(rules, before, rerate(rules, before, level, logged).player)
          : before;
      }, player);
    },
  };
}

/** The level with its task counted again, if this run leaves out any of its answers or brings any back. */
export async function recountLevel(
  table: Table,
  uid: string,
  rules: Rules,
  entity: LevelEntity,
  run: Pick<Run, 'voidsBefore'>,
): Promise<Level> {
  const { level, formerTask } = entity.state;
  if (!level.consensus && !formerTask) return level;
  const answers = await AnswerStore.of(table).all(uid, entity);
  return recount(
    rules,
    level,
    formerTask,
    answers.filter((answer) => !isVoidIn(run, answer)),
  );
}

export function levelSubject(
  services: Services,
  game: Game,
  rules: Rules,
  run: Run,
): Subject<StoredLevel, number, LevelRatings> {
  const { table } = services;
  const { uid } = game;
  return {
    type: 'level',
    read: (id) => LevelStore.of(table).get(uid, id, 'strong'),
    write: (entity) => LevelStore.of(table).write(uid, entity),
    finishWrite: (entity) => LevelStore.of(table).count(uid, entity),
    count: ({ position }) => position,
    ratings: ({ level }) => levelRatings(level),
    async withRatings(entity, ratings) {
      const { state } = entity;
      const level = await recountLevel(table, uid, rules, entity, run);
      const recounted = level !== state.level && {
        recounted: run.generation,
        formerTask: state.level.consensus ?? state.formerTask,
      };
      // With no place, it is listed afresh.
      return { ...state, ...recounted, level: withLevelRatings(rules, level, ratings), place: undefined };
    },
    async afterAdopting(entity) {
      if (entity.state.recounted === run.generation) await sendGrades(services, game, rules, entity);
    },
    async completeLog({ last }) {
      await settleAll(
        last.map(async ([id, position]) => {
          if ((await LogStore.of(table).get(uid, id)).position) return;
          if (!(await TombstoneStore.of(table).isErased(uid, playerHashOf(id))))
            await LogStore.of(table).mark(uid, id, { position });
        }),
      );
    },
    async catchUp(state, records) {
      let { level } = state;
      for (const record of records) {
        const own = rejudge(level, isOfEarlierModel(game, record) ? restate(rules, level, record) : record);
        // Its task has all these votes already.
        if (own)
          level = { ...level, ...levelRatings(applyToLevel(rules, level, own, logId(uid, record.outcome))) };
      }
      return { ...state, level };
    },
  };
}
