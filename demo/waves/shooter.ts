// One wave of a small shooter. It knows nothing of levelmatch: variables go in, and counts come out.
import { shuffle } from 'd3-array';
import { wait } from '../../lib/client/transport.ts';

/** Each drone of a wave bears one, for players with a keyboard. */
const LETTERS = 'ASDJKL';
export const DRONES = LETTERS.length;
const SPAWN_MS = 600;
const SWING_MS = 1200;
/** As a percentage of the sky's width. */
const SWING = 13;
const FIRE_MS = 1500;

export interface Counts {
  shots: number;
  hits: number;
}

/** Gives the drone's charge, which finishes when it fires. */
function launch(drone: HTMLElement, variables: Record<string, number>): Animation {
  const { speed = 1, shotDelay = 1, halfRange = 1 } = variables;
  drone.className = 'drone';
  drone.style.left = `${28 + 44 * Math.random()}%`;
  drone.style.top = `${12 + 76 * Math.random()}%`;
  drone.animate(
    { translate: [-1, 1].map((side) => `${side * SWING * halfRange}cqw`) },
    { duration: SWING_MS / speed, direction: 'alternate', easing: 'ease-in-out', iterations: Infinity },
  );
  return drone.animate({ background: '#ff4d5e' }, FIRE_MS * shotDelay);
}

export async function playWave(sky: HTMLElement, variables: Record<string, number>): Promise<Counts> {
  const counts = { shots: 0, hits: 0 };
  /** The charges of the drones in the air, by letter. */
  const flying = new Map<string, Animation>();

  /** A shot and its hit are counted together, since the last hit ends the wave at once. */
  function shoot(letter: string): void {
    counts.shots++;
    flying.get(letter)?.finish();
    if (flying.delete(letter)) counts.hits++;
  }
  sky.onpointerdown = ({ target }) => shoot((target as HTMLElement).dataset.letter ?? '');
  document.onkeydown = ({ key, repeat }) => {
    if (/^[a-z]$/i.test(key) && !repeat) shoot(key.toUpperCase());
  };

  await Promise.all(
    shuffle([...LETTERS]).map(async (letter, index) => {
      await wait(index * SPAWN_MS);
      const drone = sky.appendChild(document.createElement('div'));
      drone.textContent = drone.dataset.letter = letter;
      const charge = launch(drone, variables);
      flying.set(letter, charge);
      await charge.finished;
      flying.delete(letter);
      drone.remove();
    }),
  );
  sky.onpointerdown = document.onkeydown = null;
  return counts;
}

/** A bot shoots once at each drone. */
export function simulateWave(skill: number): Counts {
  return {
    shots: DRONES,
    hits: Array.from({ length: DRONES }, Math.random).filter((roll) => roll < skill).length,
  };
}
