import * as z from 'zod';
import { answerViewSchema, viewAnswer } from '../../core/engine/views.ts';
import { InputError, idSchema } from '../../core/input.ts';
import type { Rules } from '../../core/rules.ts';
import { applyDecision, type Decision, decisionSchema } from '../../core/science/decisions.ts';
import { Problem } from '../http/problem.ts';
import { type Call, defineRoute, pageOf, pageQuerySchema, type Route } from '../http/route.ts';
import { groupBy, settleAll } from '../platform/batching.ts';
import { retry } from '../platform/retry.ts';
import { LevelIndex } from '../play/store/level-index.ts';
import { LevelStore } from '../play/store/levels.ts';
import { TermStore } from '../play/store/terms.ts';
import { AnswerStore } from './answers.ts';
import { sendGrades } from './grading.ts';
import { ScienceStore } from './store/state.ts';

const MAX_DECISIONS_PER_REQUEST = 100;

async function decide({ services, game }: Call, rules: Rules, decision: Decision): Promise<void> {
  const { table } = services;
  const levels = LevelStore.of(table);
  const decided = await retry('deciding a task', async () => {
    const stored = await levels.get(game.uid, decision.level, 'strong');
    const level = applyDecision(rules, stored?.state.level, decision, stored?.state.position ?? 0);
    if ('gold' in decision) await ScienceStore.of(table).noteGold(game.uid, [level]);
    const entity = stored && { ...stored, writes: stored.writes + 1, state: { ...stored.state, level } };
    return entity && (await levels.write(game.uid, entity)) ? entity : undefined;
  });
  await sendGrades(services, game, rules, decided);
}

export const scienceRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/answers',
    summary: 'Read a page of the answers that counted for a task, with who gave each and its weight.',
    roles: ['server', 'read'],
    query: pageQuerySchema.extend({ level: idSchema }),
    reply: pageOf(answerViewSchema),
    async handle({ services: { table }, game: { uid }, query }) {
      const level = await LevelStore.of(table).get(uid, query.level, 'strong');
      if (!level) throw new Problem('not-found', 'level: this game has no such level');
      const { items, cursor } = await AnswerStore.of(table).page(uid, level, query);
      return { items: items.map((answer) => ({ ...viewAnswer(answer), void: answer.void })), cursor };
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/decisions',
    summary:
      "Give an expert's word on tasks: decide one, reopen it, or change a gold answer. It is safe to send again.",
    roles: ['server', 'expert'],
    body: z.strictObject({ decisions: z.array(decisionSchema).max(MAX_DECISIONS_PER_REQUEST) }),
    reply: z.object({
      accepted: z.int(),
      rejected: z.array(z.object({ index: z.int(), level: z.string(), reason: z.string() })),
    }),
    async handle(call) {
      const {
        services: { table },
        game,
        body: { decisions },
      } = call;
      const { rules } = await TermStore.of(table).rulesOf(game, 'strong');
      const rejected: { index: number; level: string; reason: string }[] = [];
      await settleAll(
        Array.from(
          groupBy(decisions.entries(), ([, { level }]) => level),
          async ([level, own]) => {
            for (const [index, decision] of own) {
              await decide(call, rules, decision).catch((error) => {
                if (!(error instanceof InputError)) throw error;
                rejected.push({ index, level, reason: error.message });
              });
            }
          },
        ),
      );
      LevelIndex.of(table).forget(game.uid);
      return {
        accepted: decisions.length - rejected.length,
        rejected: rejected.sort((a, b) => a.index - b.index),
      };
    },
  }),
];
