import type { OutcomeRecord } from '../../core/outcome.ts';
import type { Rules } from '../../core/rules.ts';
import { isSettled } from '../../core/science/task.ts';
import { gradesOwed } from '../../core/science/votes.ts';
import type { Game } from '../games/store/games.ts';
import { settleAll } from '../platform/batching.ts';
import type { Services } from '../platform/services.ts';
import type { LevelEntity } from '../play/store/levels.ts';
import { LogStore } from '../play/store/log.ts';
import { logId } from '../play/store/log-ids.ts';
import { playerMessage } from '../play/store/messages.ts';
import { AnswerStore } from './answers.ts';

/** What the log gives as the sender of an automatic grade. */
const CONSENSUS_KEY = 'consensus';

/**
 * Sends the grades that a settled task owes and that are not in the log yet. Whoever settles a task calls this before
 * they acknowledge their work, so a failure brings it round again. A grade's id follows from its answer's, so the first wins.
 */
export async function sendGrades(
  { table, outcomes }: Services,
  game: Game,
  rules: Rules,
  entity: LevelEntity,
): Promise<void> {
  const { level } = entity.state;
  if (!isSettled(level.consensus)) return;
  const answers = (await AnswerStore.of(table).all(game.uid, entity)).filter((answer) => !answer.void);
  const messages = await settleAll(
    gradesOwed(rules, level, answers).map(async ({ grade, record: { guest } }) => {
      const logged = await LogStore.of(table).get(game.uid, logId(game.uid, grade), 'eventual');
      return logged.record
        ? []
        : playerMessage(
            game,
            grade.player,
            { outcomes: [grade] },
            { receivedAt: Date.now(), key: CONSENSUS_KEY, guest },
          );
    }),
  );
  await outcomes.send(messages.flat());
}

/** Such a record is not done with once it is logged, since its task may have closed with grades still to send. */
export function mayOweGrades({ vote, verdict }: OutcomeRecord): boolean {
  return vote !== undefined && verdict === undefined;
}
