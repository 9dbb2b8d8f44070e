import { byId, catchFocus, enable, setText } from '../shared/dom.ts';
import type { Attempt, Save } from './game.ts';
import { litAfter, pressesLeft, solve } from './rules.ts';

function describe({ offer: { data }, presses, result }: Attempt): string {
  if (result === 'win') return presses.length === data.par ? 'Perfect!' : 'Solved!';
  if (result) return 'Not this time. The dots show a solution.';
  const left = pressesLeft(data, presses);
  return `${left} ${left === 1 ? 'press' : 'presses'} left. It can be done in ${data.par}.`;
}

function showBoard({ offer, presses, result }: Attempt, isLocked: boolean): void {
  const board = byId('board');
  const { size } = offer.data;
  // The same buttons serve from press to press, which keeps the focus and lets them fade.
  if (board.children.length !== size * size) {
    board.style.setProperty('--size', String(size));
    board.replaceChildren(...Array.from({ length: size * size }, () => document.createElement('button')));
  }
  const lost = result === 'loss';
  const lit = litAfter(offer.data, lost ? [] : presses);
  const solution = lost ? solve(offer.data) : [];
  board.dataset.level = offer.id;
  board.querySelectorAll('button').forEach((button, cell) => {
    button.value = String(cell);
    const place = `Row ${Math.floor(cell / size) + 1}, column ${(cell % size) + 1}`;
    button.ariaLabel = solution.includes(cell) ? `${place}, in the solution` : place;
    button.ariaPressed = String(lit.has(cell));
    button.disabled = isLocked;
    button.classList.toggle('hint', solution.includes(cell));
  });
}

function showHistory(history: Save['history']): void {
  byId('history').replaceChildren(
    ...history.map(({ rating, result }) => {
      const bar = document.createElement('li');
      bar.className = result;
      bar.title = `Rated ${rating.toFixed(0)}: ${result}`;
      bar.style.setProperty('--rating', String(rating));
      return bar;
    }),
  );
}

export function showGame({ attempt, rating, history }: Save, isOver: boolean): void {
  setText('rating', rating);
  setText('level-rating', attempt?.offer.rating);
  setText('odds', attempt && `${Math.round(attempt.offer.winProbability * 100)}%`);
  setText('message', isOver ? '' : attempt ? describe(attempt) : 'Waiting for a level from the service…');
  const isFinished = attempt?.result !== undefined;
  enable('next', !isOver && isFinished);
  enable('give-up', !isOver && attempt !== undefined && !isFinished);
  if (attempt) showBoard(attempt, isOver || isFinished);
  showHistory(history);
  catchFocus(isOver ? byId('reload') : isFinished ? byId('next') : byId('board').querySelector('button'));
}

export function showConnection(pending: number, inHand: number): void {
  setText(
    'connection',
    `${pending > 0 ? `${pending} to send` : 'All results sent'}, ${inHand} levels in hand`,
  );
}

/** The arrow keys move over the board. */
export function moveFocus(event: KeyboardEvent): void {
  const cells = [...byId('board').querySelectorAll('button')];
  const size = Math.sqrt(cells.length);
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -size, ArrowDown: size }[event.key];
  if (step === undefined) return;
  event.preventDefault();
  cells[cells.indexOf(event.target as HTMLButtonElement) + step]?.focus();
}
