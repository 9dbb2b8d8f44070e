import { type Applicant, type Enrolment, enrol } from '../core/experiments/enrolment.ts';
import type { Game } from './store/games.ts';
import type { Store } from './store/store.ts';

/** A player's place in the running experiment. It costs no read while there is none. */
export async function readEnrolment(
  store: Store,
  game: Game,
  player: string,
): Promise<Enrolment | undefined> {
  const { experiment } = game.rules.settings;
  return experiment ? store.journals.entry({ game, player, kind: 'enrolment' }, experiment.name) : undefined;
}

/** For a player who has no enrolment yet. */
export async function tryToEnrol(
  store: Store,
  game: Game,
  applicant: Applicant,
): Promise<Enrolment | undefined> {
  const enrolment = enrol(game.rules, applicant);
  return (
    enrolment &&
    store.journals.add({ game, player: applicant.player, kind: 'enrolment' }, enrolment.experiment, enrolment)
  );
}
