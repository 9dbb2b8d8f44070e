import * as z from 'zod';
import { applyToPlayer } from '../../core/engine/steps.ts';
import { rulesFor } from '../../core/experiments/enrolment.ts';
import { createLevel } from '../../core/level.ts';
import { startPlayer } from '../../core/player.ts';
import { nextReplySchema, nextRequestSchema } from '../../core/selection/reply.ts';
import type { Overflow } from '../../core/selection/seen.ts';
import { type Selection, selectLevels } from '../../core/selection/select.ts';
import { type LevelSource, runAwaiting } from '../../core/selection/source.ts';
import { readEnrolment, tryToEnrol } from '../experiments/enrolments.ts';
import { assertMayActFor } from '../http/credentials.ts';
import { Problem } from '../http/problem.ts';
import { rejectionSchema } from '../http/rejection.ts';
import { type Call, defineRoute, type Route } from '../http/route.ts';
import { memoize } from '../platform/batching.ts';
import { SHARDS } from '../platform/keys.ts';
import { checkOutcomes, outcomeListSchema, playerReader, sortOutcomes } from './intake.ts';
import { LevelIndex } from './store/level-index.ts';
import type { LevelEntity } from './store/levels.ts';
import { LevelStore } from './store/levels.ts';
import { type PlayerNews, playerMessage } from './store/messages.ts';
import { ERASED, ERASED_REASON, PlayerStore } from './store/players.ts';
import { TermStore } from './store/terms.ts';

/** For a level that its first outcome has yet to add. No stored level has it. */
const UNASSIGNED_ORDINAL = Number.MAX_SAFE_INTEGER;

type LevelReader = (id: string) => Promise<LevelEntity | undefined>;

export const nextRoute: Route = defineRoute({
  method: 'POST',
  path: '/next',
  summary:
    'Get the next level for a player. It reflects the outcomes sent with it, however far the queue is behind.',
  roles: ['server', 'guest'],
  whenBudgetSpent: 'closed',
  body: nextRequestSchema.extend({
    outcomes: outcomeListSchema
      .default([])
      .describe('Those of this player that have not been confirmed yet.'),
  }),
  status: 200,
  reply: nextReplySchema.extend({
    confirmed: z.array(z.string()).describe('The ids that the stored player holds. Stop sending them.'),
    rejected: z.array(rejectionSchema),
  }),
  async handle(call) {
    const { services, game, caller } = call;
    const { table } = services;
    const { player: id, outcomes, ...request } = call.body;
    assertMayActFor(caller, id);
    const receipt = { receivedAt: Date.now(), key: caller.key };
    const send = (news: PlayerNews): Promise<void> =>
      services.outcomes.send([playerMessage(game, id, news, receipt)]);

    const submitted = checkOutcomes(outcomes, id);
    const readPlayer = playerReader(call);
    const readLevel: LevelReader = memoize((level) => LevelStore.of(table).get(game.uid, level, 'eventual'));
    const [{ fresh, confirmed, rejected }, stored, learned, enrolled] = await Promise.all([
      sortOutcomes(call, submitted, readPlayer),
      readPlayer(id),
      TermStore.of(table).rulesOf(game, 'eventual'),
      readEnrolment(table, game, id),
      // The newest outcome is nearly always fresh, so its level is not left to a second round trip.
      ...submitted.valid.slice(-1).map(({ outcome }) => readLevel(outcome.level)),
    ]);

    if (stored === ERASED) throw new Problem('erased', ERASED_REASON);
    const applicant = { ...request, player: id, isNew: !stored?.state.sequence, time: receipt.receivedAt };
    const rules = rulesFor(learned.rules, enrolled ?? (await tryToEnrol(table, game, applicant)));

    const select = async (): Promise<Selection> => {
      // This copy of the player runs ahead of the queue. It is never saved.
      let player = startPlayer(rules, id, stored?.state);
      const overflows: Overflow[] = [];
      const recent: number[] = [];
      const played = await Promise.all(fresh.map(({ level }) => readLevel(level)));
      for (const [index, outcome] of fresh.entries()) {
        const level = played[index]?.state.level ?? createLevel(rules, outcome.level, UNASSIGNED_ORDINAL);
        const step = applyToPlayer(rules, player, level, outcome, receipt);
        player = step.player;
        recent.push(level.ordinal);
        if (step.overflow) overflows.push(step.overflow);
      }
      const ask = { ...request, time: receipt.receivedAt, recent };
      const selection = await runAwaiting(
        selectLevels(rules, player, ask, levelSource(call, id, readLevel, overflows)),
      );
      await Promise.all(
        selection.reply.levels.map(async (offer) => {
          const entity = await readLevel(offer.id);
          offer.data = entity && (await LevelStore.of(table).data(game.uid, entity.state));
        }),
      );
      return selection;
    };

    const [{ reply, cycles }] = await Promise.all([select(), fresh.length > 0 && send({ outcomes: fresh })]);
    if (cycles.length > 0) await send({ outcomes: [], cycles });
    return { ...reply, confirmed: confirmed.map((outcome) => outcome.id), rejected };
  },
});

/** `pending` holds the seen levels that are still in the queue. */
function levelSource(
  { services, game }: Call,
  player: string,
  readLevel: LevelReader,
  pending: Overflow[],
): LevelSource {
  const [indexes, players] = [LevelIndex.of(services.table), PlayerStore.of(services.table)];
  const isStored = players.overflowReader(game.uid, player);
  return {
    shards: SHARDS,
    whole: (pool, ordering) => indexes.whole(game.uid, pool, ordering),
    walk: (start) => indexes.walk(game.uid, start),
    levels: (ids) => Promise.all(ids.map(async (id) => (await readLevel(id))?.state.level)),
    hold: (level) => indexes.hold(game.uid, level, player),
    inOverflow: (cycle, ordinals) =>
      Promise.all(
        ordinals.map(
          (ordinal) =>
            pending.some((overflow) => overflow.ordinal === ordinal && overflow.cycle === cycle.cycle) ||
            isStored(cycle, ordinal),
        ),
      ),
  };
}
