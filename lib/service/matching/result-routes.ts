import * as z from 'zod';
import { armKey } from '../../core/experiments/enrolment.ts';
import { describeIssues, idSchema, nullsAsAbsent } from '../../core/input.ts';
import {
  addRoundResult,
  averagesSchema,
  type RoundEntry,
  type RoundHistory,
  type RoundResult,
  recentAverages,
  roundResultSchema,
} from '../../core/matching/averages.ts';
import { readEnrolment } from '../experiments/enrolments.ts';
import { assertMayActFor } from '../http/credentials.ts';
import { Problem } from '../http/problem.ts';
import { type Call, defineRoute, type Route } from '../http/route.ts';
import { groupBy, settleAll } from '../platform/batching.ts';
import { JournalStore } from '../play/store/journals.ts';
import { ERASED_REASON } from '../play/store/players.ts';
import { lobbyOf } from './requests.ts';

const MAX_RESULTS_PER_REQUEST = 100;
const CONFLICT = 'round: this player already has a different result for this round';
const RESULT_FIELDS = roundResultSchema.keyof().options;

/** What the service knows of a result's round, which an export has no other way to tell. */
async function setting(call: Call, { round: id, player }: RoundResult): Promise<RoundEntry['setting']> {
  const lobby = lobbyOf(call);
  const round = await lobby.round(lobby.hash(id));
  if (!round) return undefined;
  const { platform, level, mode } = round;
  const enrolment = round.arm ? await readEnrolment(lobby.table, lobby.game, player) : undefined;
  // Someone who came with a party, or without consent, may have played in an arm that is not theirs.
  const own = enrolment && armKey(enrolment) === round.arm ? enrolment : undefined;
  return { platform, level, mode, experiment: own?.experiment, arm: own?.arm };
}

/** Gives the reason if the result is refused. */
async function record(call: Call, result: RoundResult): Promise<string | undefined> {
  const { services, game } = call;
  try {
    const entry = { ...result, setting: await setting(call, result) };
    const first = await JournalStore.of(services.table).append<RoundHistory, RoundEntry>(
      { game, player: result.player, kind: 'round' },
      result.round,
      (history) => ({ state: addRoundResult(game.rules.settings.matching, history, result), entry }),
    );
    return RESULT_FIELDS.every((name) => first[name] === result[name]) ? undefined : CONFLICT;
  } catch (error) {
    if (error instanceof Problem && error.kind === 'erased') return ERASED_REASON;
    throw error;
  }
}

export const resultRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/rounds/results',
    summary: "Add round results to players' recent averages, once for each round and player.",
    roles: ['server'],
    whenBudgetSpent: 'closed',
    body: z.strictObject({
      results: z
        // Left unchecked here, so that one bad result is rejected alone.
        .array(
          z
            .unknown()
            .describe(
              '{round, player, kills, seconds, level?, mode?, role?, vehicle?, roundSeconds?, score?, rank?, age?, country?}',
            ),
        )
        .max(MAX_RESULTS_PER_REQUEST),
    }),
    reply: z.object({
      accepted: z.int(),
      rejected: z.array(
        z.object({ index: z.int().describe('Its place in the request, from 0.'), reason: z.string() }),
      ),
    }),
    async handle(call) {
      const parsed = call.body.results.map((given) => roundResultSchema.safeParse(nullsAsAbsent(given)));
      const reasons = parsed.map(({ error }) => error && describeIssues(error));
      const valid = parsed.flatMap(({ data }, index) => (data ? [{ index, result: data }] : []));
      await settleAll(
        Array.from(groupBy(valid, ({ result }) => result.player).values(), async (own) => {
          for (const { index, result } of own) reasons[index] = await record(call, result);
        }),
      );
      const rejected = reasons.flatMap((reason, index) => (reason ? [{ index, reason }] : []));
      return { accepted: reasons.length - rejected.length, rejected };
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/rounds/averages',
    summary: "Read a player's recent skill and favourites. A guest may read only their own.",
    roles: ['server', 'read', 'guest'],
    query: z.strictObject({ player: idSchema }),
    reply: averagesSchema.extend({
      player: z.string(),
      rounds: z.int().describe('All that were ever counted.'),
    }),
    async handle({ services: { table }, game, caller, query: { player } }) {
      assertMayActFor(caller, player);
      const history = await JournalStore.of(table).shownState<RoundHistory>({ game, player, kind: 'round' });
      if (!history) throw new Problem('not-found', 'player: this player has no round results');
      return { player, rounds: history.rounds, ...recentAverages(game.rules.settings.matching, history) };
    },
  }),
];
