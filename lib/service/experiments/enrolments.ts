import { type Applicant, type Enrolment, enrol } from '../../core/experiments/enrolment.ts';
import type { Game } from '../games/store/games.ts';
import type { Table } from '../platform/table.ts';
import { JournalStore } from '../play/store/journals.ts';

/** A player's place in the running experiment. It costs no read while there is none. */
export async function readEnrolment(
  table: Table,
  game: Game,
  player: string,
): Promise<Enrolment | undefined> {
  const { experiment } = game.rules.settings;
  return experiment
    ? JournalStore.of(table).entry({ game, player, kind: 'enrolment' }, experiment.name)
    : undefined;
}

/** For a player who has no enrolment yet. */
export async function tryToEnrol(
  table: Table,
  game: Game,
  applicant: Applicant,
): Promise<Enrolment | undefined> {
  const enrolment = enrol(game.rules, applicant);
  return (
    enrolment &&
    JournalStore.of(table).add(
      { game, player: applicant.player, kind: 'enrolment' },
      enrolment.experiment,
      enrolment,
    )
  );
}
