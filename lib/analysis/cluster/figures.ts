import * as Plot from '@observablehq/plot';
import { sort } from 'd3-array';
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { createRandom } from '../../core/random.ts';
import type { Markup } from '../report/markup.ts';
import { colourOf, draw } from '../report/plot.ts';
import type { Clustering, Group } from './cluster.ts';
import { NOISE } from './dbscan.ts';
import { type Profiles, successRate } from './profiles.ts';
import type { Suggestion } from './radius.ts';
import { StyleSpace } from './style-space.ts';

export const FIGURE_FILES = ['styles.svg', 'skills.svg', 'style-radius.svg', 'skill-radius.svg'];

const MAX_DOTS = 3000;
const MAX_GROUPS_DRAWN = 30;
/** Use rates are from 0 to 1. */
const ROUNDING_ERROR = 1e-9;

interface Dot {
  player: number;
  group: Group;
  style: number;
}

function sampleDots({ groups }: Clustering, players: number): Dot[] {
  const random = createRandom(1);
  return groups.flatMap((group) => {
    const { style } = group;
    if (style === undefined) return [];
    const sample = group.players.filter((_, index) => index === 0 || random() < MAX_DOTS / players);
    return sample.map((player) => ({ player, group, style }));
  });
}

/** Each dot's use rates along their two principal components. One that holds only rounding error is all 0. */
function project(profiles: Profiles, dots: readonly Dot[]): number[][] {
  const { width, points } = new StyleSpace(
    profiles,
    dots.map(({ player }) => player),
  );
  const centred = Matrix.from1DArray(dots.length, width, points).center('column');
  const { eigenvectorMatrix } = new EigenvalueDecomposition(centred.gram(), { assumeSymmetric: true });
  const projected = centred.mmul(eigenvectorMatrix);
  const [x, y] = [width - 1, width - 2].map((column) => {
    const values = column < 0 ? [] : projected.getColumn(column);
    return values.some((value) => Math.abs(value) > ROUNDING_ERROR) ? values : [];
  });
  return dots.map((_, index) => [x?.[index] ?? 0, y?.[index] ?? 0]);
}

function styleMap(profiles: Profiles, { style }: Clustering, sample: readonly Dot[]): Markup {
  const places = project(profiles, sample);
  const dots = sample.map((dot, index) => ({
    ...dot,
    x: places[index]?.[0] ?? 0,
    y: places[index]?.[1] ?? 0,
    isNoise: style.labels[dot.player] === NOISE,
  }));
  // Two components' shares add up to 1, so their players lie on a line.
  const isLine = dots.every(({ y }) => y === 0);
  const clustered = dots.filter(({ isNoise }) => !isNoise);
  const colour = (dot: Dot): string => colourOf(dot.style);
  const nameOf = ([first]: Dot[]): string => `style${(first?.style ?? 0) + 1}`;
  return draw('Players by style. A cross is noise, in the colour of the style that took it in.', {
    height: isLine ? 140 : 480,
    inset: 10,
    marginLeft: 50,
    x: { label: 'Use rates, first principal component (× is noise)' },
    y: isLine ? { axis: null, domain: [-1, 1] } : { label: 'Second principal component' },
    color: { type: 'identity' },
    marks: [
      Plot.dot(clustered, { x: 'x', y: 'y', r: 2, fill: colour, fillOpacity: 0.5 }),
      Plot.dot(
        dots.filter(({ isNoise }) => isNoise),
        { x: 'x', y: 'y', r: 2, symbol: 'times', stroke: colour, strokeWidth: 1 },
      ),
      Plot.text(
        clustered.filter((dot) => dot.style < MAX_GROUPS_DRAWN),
        Plot.groupZ(
          { x: 'median', y: 'median', text: nameOf },
          {
            x: 'x',
            y: 'y',
            z: 'style',
            dy: isLine ? -16 : 0,
            fill: '#111',
            stroke: 'white',
            fontWeight: 'bold',
          },
        ),
      ),
    ],
  });
}

function skillStrips(profiles: Profiles, { groups }: Clustering, sample: readonly Dot[]): Markup {
  const largest = new Set(sort(groups, ({ players }) => -players.length).slice(0, MAX_GROUPS_DRAWN));
  const dots = sample.filter(({ group }) => largest.has(group));
  const labelOf = ({ group }: Dot): string => `${group.name} (${group.players.length})`;
  const domain = [...new Set(dots.map(labelOf))];
  return draw('The success rates of the players in each of the largest groups.', {
    height: 80 + 22 * domain.length,
    marginLeft: 170,
    x: { label: 'Successes over tries, all components', domain: [0, 1], grid: true },
    y: { label: 'Group (players)', labelAnchor: 'top', domain },
    color: { type: 'identity' },
    marks: [
      Plot.tickX(dots, {
        x: ({ player }: Dot) => successRate(profiles, player),
        y: labelOf,
        stroke: ({ style }: Dot) => colourOf(style),
        strokeOpacity: 0.4,
      }),
    ],
  });
}

function radiusCurve(name: string, { radius, distances }: Suggestion): Markup {
  return draw(`How the ${name} radius was chosen.`, {
    height: 300,
    marginLeft: 50,
    x: { label: 'Sampled players, in order of distance' },
    y: { label: `Distance by ${name} to the k-th nearest player`, zero: true },
    marks: [
      Plot.lineY(distances, { stroke: colourOf(0) }),
      Plot.ruleY([radius], { stroke: colourOf(1), strokeDasharray: '7 3' }),
      Plot.text([`radius ${radius}`], { y: [radius], frameAnchor: 'left', dx: 8, dy: -9 }),
    ],
  });
}

/** SVG figures, by the names of their files. */
export function drawClusters(profiles: Profiles, clustering: Clustering): Map<string, Markup> {
  const figures = new Map<string, Markup>();
  const sample = sampleDots(clustering, profiles.players.length);
  if (sample.length === 0) return figures;
  figures.set('styles.svg', styleMap(profiles, clustering, sample));
  figures.set('skills.svg', skillStrips(profiles, clustering, sample));
  for (const name of ['style', 'skill'] as const) {
    const { suggestion } = clustering[name];
    if (suggestion) figures.set(`${name}-radius.svg`, radiusCurve(name, suggestion));
  }
  return figures;
}
