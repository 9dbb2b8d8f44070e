import { openStorage } from '../../lib/client/storage.ts';
import { wait } from '../../lib/client/transport.ts';
import { byId } from '../shared/dom.ts';
import { cachePage, openPage, showConsoleLink } from '../shared/page.ts';
import { isFinal } from '../shared/trouble.ts';
import { createGame } from './game.ts';
import type { Puzzle } from './rules.ts';
import { moveFocus, showConnection, showGame } from './view.ts';

/** How long "Next level" waits for a fresh pick before it takes one from the hand. */
const PATIENCE_MS = 1500;

/** Until the service has answered, the saved player may be one that it no longer knows. */
let hasAnswered = false;
let refilling = Promise.resolve();

const { client, sync } = openPage<Puzzle>(async () => {
  await game.refill();
  hasAnswered = true;
}, show);
const game = createGame(client, openStorage('', undefined, console.warn));

function show(): void {
  const save = game.read();
  const isOver = isFinal(sync.trouble);
  showGame(save, isOver);
  byId('connection').hidden = isOver;
  showConnection(client.pending(), save.hand.length);
  showConsoleLink(hasAnswered && save.isRated && !isOver ? save.player : undefined);
}

function afterMove(): void {
  show();
  if (game.read().attempt?.result) refilling = sync.run();
}

byId('board').onclick = ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  game.press(Number(target.value));
  afterMove();
};
byId('board').onkeydown = moveFocus;
byId('give-up').onclick = () => {
  game.giveUp();
  afterMove();
};
byId('next').onclick = async () => {
  const { finished } = game.read();
  if (navigator.onLine && !sync.trouble) await Promise.race([refilling, wait(PATIENCE_MS)]);
  // A second click that has waited must not skip the solution of a later level.
  if (game.read().finished === finished) game.advance();
  show();
};

cachePage();
