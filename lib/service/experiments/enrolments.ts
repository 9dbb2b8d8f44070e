import type { Enrolment } from '../../core/experiments/enrolment.ts';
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

/** Gives the enrolment that stands: the first one wins. */
export function saveEnrolment(table: Table, game: Game, enrolment: Enrolment): Promise<Enrolment> {
  const address = { game, player: enrolment.player, kind: 'enrolment' } as const;
  return JournalStore.of(table).add(address, enrolment.experiment, enrolment);
}
