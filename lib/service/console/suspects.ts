import { greatest, median, pairs, rollup } from 'd3-array';
import * as z from 'zod';
import {
  ANSWERS_TO_JUDGE,
  ONE_ANSWER_SHARE,
  SIGNS,
  type Suspicion,
  suspicionsOf,
} from '../../core/consensus/suspicion.ts';
import { type OutcomeRecord, playedAt } from '../../core/outcome.ts';
import { defineRoute, type Route } from '../http/route.ts';
import { Migration } from '../migration/migration.ts';
import { settleAll } from '../platform/batching.ts';
import { LogOrder } from '../play/store/log-order.ts';
import { storedPlayerSchema, viewStoredPlayer } from '../play/store/player-view.ts';
import { PlayerStore } from '../play/store/players.ts';
import { FOLLOWED_PLAYERS, PLAYERS } from './sample.ts';

/** For a volunteer, up to half of these are grades. */
const LATEST_OUTCOMES = 80;
/** Fewer others than this say too little of what is usual. */
const OTHERS_TO_COMPARE = 4;
const TIMES_TO_JUDGE = 10;
/** How many times faster than the usual player is too fast. */
const TOO_FAST = 5;
/** Always giving a label is odd only if the others give it less often than this. */
const USUAL_SHARE = 0.6;

const suspectsSchema = z.object({
  items: z.array(
    storedPlayerSchema.extend({ signs: z.array(z.object({ sign: z.enum(SIGNS), reason: z.string() })) }),
  ),
  complete: z.boolean().describe("False if some players' latest plays were not read."),
});
export type Suspects = z.output<typeof suspectsSchema>;

interface Habits {
  /** For each play that was timed. */
  seconds: number[];
  answers: string[];
}

/** A play with no `seconds` is timed from the one before, unless they were sent together. */
function habitsOf(records: readonly OutcomeRecord[]): Habits {
  const plays = records.filter(({ outcome }) => outcome.grades === undefined && outcome.result !== 'skip');
  const timeOf = ({ outcome, receivedAt }: OutcomeRecord): number => playedAt(outcome, receivedAt) / 1000;
  return {
    seconds: pairs(plays).flatMap(
      ([before, play]) =>
        play.outcome.seconds ?? (timeOf(play) > timeOf(before) ? timeOf(play) - timeOf(before) : []),
    ),
    answers: plays.flatMap(({ outcome }) => outcome.answer ?? []),
  };
}

function tooFast({ seconds }: Habits, others: Habits[]): Suspicion[] {
  const own = median(seconds) ?? 0;
  const theirs = others.flatMap((other) => median(other.seconds) ?? []);
  const usual = median(theirs) ?? 0;
  if (seconds.length < TIMES_TO_JUDGE || theirs.length < OTHERS_TO_COMPARE || own * TOO_FAST >= usual)
    return [];
  const rounded = (value: number): number => Number(value.toPrecision(2));
  return [
    { sign: 'tooFast', reason: `Takes ${rounded(own)} s a level, where others take ${rounded(usual)} s` },
  ];
}

/** A volunteer's record shows this only once their answers have been judged. Their log shows it at once. */
function oneAnswer({ answers }: Habits, others: Habits[]): Suspicion[] {
  const [label, count = 0] =
    greatest(
      rollup(answers, ({ length }) => length, String),
      ([, said]) => said,
    ) ?? [];
  if (answers.length < ANSWERS_TO_JUDGE || count < ONE_ANSWER_SHARE * answers.length) return [];
  const shares = others
    .filter((other) => other.answers.length > 0)
    .map((other) => other.answers.filter((answer) => answer === label).length / other.answers.length);
  if (shares.length < OTHERS_TO_COMPARE || (median(shares) ?? 1) >= USUAL_SHARE) return [];
  return [
    {
      sign: 'oneAnswer',
      reason: `Said ${JSON.stringify(label)} in ${count} of their last ${answers.length} answers`,
    },
  ];
}

export const suspectsRoute: Route = defineRoute({
  method: 'GET',
  path: '/suspects',
  summary: 'List players who look like cheats, with the reasons. Excluded and banned players are left out.',
  roles: ['server', 'read'],
  reply: suspectsSchema,
  async handle({ services: { table }, game: { uid } }) {
    await Migration.of(table).require();
    const store = PlayerStore.of(table);
    const [listed, sample] = await settleAll([
      store.listIn(uid, 'suspect', { limit: FOLLOWED_PLAYERS }),
      store.list(uid, { limit: PLAYERS }),
    ]);
    // Whoever cheats to any effect plays a lot.
    const busiest = sample.items
      .filter(({ state }) => !state.excluded)
      .sort((a, b) => b.state.sequence - a.state.sequence);
    const players = new Map(
      [...listed.items, ...busiest.slice(0, FOLLOWED_PLAYERS)].map((player) => [player.state.id, player]),
    );
    const watched = await settleAll(
      Array.from(players.values(), async (player) => {
        const { sequence } = player.state;
        const latest = await LogOrder.of(table).between(
          uid,
          player,
          Math.max(1, sequence - LATEST_OUTCOMES + 1),
          sequence,
        );
        return { player: player.state, habits: habitsOf(latest.map(({ record }) => record)) };
      }),
    );
    const items = watched.flatMap(({ player, habits }) => {
      const others = watched.filter((other) => other.player !== player).map((other) => other.habits);
      const found = [
        ...oneAnswer(habits, others),
        ...tooFast(habits, others),
        ...(player.volunteer ?? []).flatMap(([, record]) => suspicionsOf(record)),
      ];
      const signs = SIGNS.flatMap((sign) => found.find((one) => one.sign === sign) ?? []);
      return signs.length > 0 ? [{ ...viewStoredPlayer(player), signs }] : [];
    });
    const isUnread = (busiest[FOLLOWED_PLAYERS]?.state.sequence ?? 0) >= TIMES_TO_JUDGE;
    return {
      items: items.sort((a, b) => b.signs.length - a.signs.length),
      complete: !listed.cursor && !sample.cursor && !isUnread,
    };
  },
});
