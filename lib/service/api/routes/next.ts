import * as z from 'zod';
import { applyToPlayer } from '../../../core/engine/steps.ts';
import { rulesFor } from '../../../core/experiments/enrolment.ts';
import { createLevel } from '../../../core/level.ts';
import { createPlayer } from '../../../core/player.ts';
import { nextReplySchema, nextRequestSchema } from '../../../core/selection/reply.ts';
import type { Overflow } from '../../../core/selection/seen.ts';
import { type Selection, selectLevels } from '../../../core/selection/select.ts';
import { type LevelSource, runAwaiting } from '../../../core/selection/source.ts';
import { memoize } from '../../batching.ts';
import { readEnrolment, tryToEnrol } from '../../enrolments.ts';
import { type PlayerNews, playerMessage } from '../../queues/messages.ts';
import { SHARDS } from '../../store/keys.ts';
import type { LevelEntity } from '../../store/levels.ts';
import { assertMayActFor } from '../auth.ts';
import {
  checkOutcomes,
  ERASED_REASON,
  outcomeListSchema,
  playerReader,
  rejectionSchema,
  sortOutcomes,
} from '../intake.ts';
import { Problem } from '../problem.ts';
import { type Call, defineRoute, type Route } from '../route.ts';

/** For a level that its first outcome has yet to add. No stored level has it. */
const UNASSIGNED_ORDINAL = Number.MAX_SAFE_INTEGER;

type LevelReader = (id: string) => Promise<LevelEntity | undefined>;

export const nextRoute: Route = defineRoute({
  method: 'POST',
  path: '/next',
  summary:
    'Get the next level for a player. It reflects the outcomes sent with it, however far the queue is behind.',
  roles: ['server', 'guest'],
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
    const { store } = services;
    const { player: id, outcomes, ...request } = call.body;
    assertMayActFor(caller, id);
    const receipt = { receivedAt: Date.now(), key: caller.key };
    const send = (news: PlayerNews): Promise<void> =>
      services.outcomes.send([playerMessage(game, id, news, receipt)]);

    const submitted = checkOutcomes(outcomes, id);
    const readPlayer = playerReader(call);
    const readLevel: LevelReader = memoize((level) => store.levels.get(game.uid, level, 'eventual'));
    const [{ fresh, confirmed, rejected }, stored, learned, enrolled] = await Promise.all([
      sortOutcomes(call, submitted, readPlayer),
      readPlayer(id),
      store.terms.rulesOf(game, 'eventual'),
      readEnrolment(store, game, id),
      // The newest outcome is nearly always fresh, so its level is not left to a second round trip.
      ...submitted.valid.slice(-1).map(({ outcome }) => readLevel(outcome.level)),
    ]);

    if (stored?.erased) throw new Problem(410, ERASED_REASON);
    const applicant = { ...request, player: id, isNew: !stored?.state.sequence, time: receipt.receivedAt };
    const rules = rulesFor(learned.rules, enrolled ?? (await tryToEnrol(store, game, applicant)));

    const select = async (): Promise<Selection> => {
      // This copy of the player runs ahead of the queue. It is never saved.
      let player = stored?.state ?? createPlayer(rules, id);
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
          offer.data = entity && (await store.levels.data(game.uid, entity.state));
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
  const { indexes, players } = services.store;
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
