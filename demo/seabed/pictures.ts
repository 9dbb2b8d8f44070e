// Generated pictures of a seabed. Each is a grid of patches, and its answer is the kind that it has most of.
import { range, shuffler } from 'd3-array';
import type { Random } from '../../lib/core/random.ts';

export const LABELS = ['coral', 'algae', 'rock', 'sand'] as const;
export type Label = (typeof LABELS)[number];

const COLUMNS = 6;
const ROWS = 4;
const CELL = 40;
/** How many patches the commonest kind has, in the most mixed picture and in the plainest. */
const COMMONEST = { least: 9, most: 16 };

const stroke = (colour: string, width: number, path: string): string =>
  `<path d="${path}" fill="none" stroke="${colour}" stroke-width="${width}" stroke-linecap="round"/>`;

/** Each has a shape as well as a colour of its own, and is drawn around the origin. */
const PATCHES: Record<Label, string> = {
  coral: `<circle r="21" fill="#b0526b"/>${stroke('#ffb3b8', 3.5, 'M0 15V-14M0 6L-11-3V-10M0 2L10-5L13-11M-11-3L-16-2M10-5L16 0')}`,
  algae: `<circle r="21" fill="#2c6b4a"/>${stroke('#8fd97a', 3, 'M-9 14q-7-7 0-13t-2-12M0 16q7-8 0-16t1-16M9 14q7-6 1-12t2-11')}`,
  rock: '<circle r="21" fill="#4a5563"/><path d="M-16 8l3-15 11-6 8 9-3 14z" fill="#98a2ae"/><path d="M5 14l3-13 8-2 2 9z" fill="#76818f"/>',
  sand: `<circle r="21" fill="#d9c48f"/>${stroke('#a98f55', 1.5, 'M-13-9q6-4 13 0t13 0M-17 0q8-4 17 0t17 0M-13 9q6-4 13 0t13 0')}`,
};

const svg = (viewBox: string, content: string): string =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${viewBox}">${content}</svg>`;

export const drawSwatch = (label: Label): string => svg('-21 -21 42 42', PATCHES[label]);

/** `clarity` runs from 0, where the answer only just has the most patches, to 1. */
export function choosePatches(random: Random, truth: Label, clarity: number): Label[] {
  const shuffle = shuffler(random);
  const count = Math.round(COMMONEST.least + clarity * (COMMONEST.most - COMMONEST.least));
  const others = LABELS.flatMap((label) => (label === truth ? [] : Array<Label>(count - 2).fill(label)));
  return shuffle([...Array<Label>(count).fill(truth), ...shuffle(others).slice(0, COLUMNS * ROWS - count)]);
}

export function drawPicture(random: Random, patches: readonly Label[]): string {
  const around = (middle: number, spread: number): string =>
    (middle + spread * (2 * random() - 1)).toFixed(2);
  const drawn = shuffler(random)(range(patches.length)).map((cell) => {
    const [x, y] = [cell % COLUMNS, Math.floor(cell / COLUMNS)].map((place) =>
      around((place + 0.5) * CELL, 4),
    );
    const transform = `translate(${x} ${y}) rotate(${around(0, 35)}) scale(${around(1, 0.12)})`;
    return `<g transform="${transform}">${PATCHES[patches[cell] as Label]}</g>`;
  });
  const water = (opacity: number): string =>
    `<rect width="100%" height="100%" fill="#12506b" opacity="${opacity}"/>`;
  return svg(`0 0 ${COLUMNS * CELL} ${ROWS * CELL}`, water(1) + drawn.join('') + water(0.15));
}
