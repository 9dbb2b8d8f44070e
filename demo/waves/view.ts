import type { Difficulty } from '../../lib/client/index.ts';
import { byId } from '../shared/dom.ts';

const WAVES_SHOWN = 25;
const STEP = 400 / WAVES_SHOWN;
const HEIGHT = 110;
/** Variables run from 0.6 to 1.5. */
const heightOf = (value: number): number => HEIGHT - (value - 0.5) * 100;

/** The last of `history` is the coming wave. */
export function showHistory(history: readonly Difficulty[]): void {
  const shown = history.slice(-WAVES_SHOWN);
  const { difficulty, variables } = shown.at(-1) as Difficulty;
  byId('difficulty').textContent = difficulty;
  for (const [name, value] of Object.entries(variables)) {
    byId(name).textContent = value.toFixed(2);
    const points = shown.flatMap((wave, index) =>
      [index, index + 1].map((edge) => `${edge * STEP},${heightOf(wave.variables[name] ?? 1)}`),
    );
    byId(`${name}-line`).setAttribute('points', points.join(' '));
  }
  byId('models').replaceChildren(
    ...shown.map((wave, index) => {
      const bar = document.createElementNS('http://www.w3.org/2000/svg', 'rect');
      const attributes = { class: wave.difficulty, x: index * STEP, width: STEP - 1, height: HEIGHT };
      for (const [name, value] of Object.entries(attributes)) bar.setAttribute(name, String(value));
      return bar;
    }),
  );
}
