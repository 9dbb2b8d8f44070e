import type { ComponentTree } from '../../core/components/trees.ts';
import type { Settings } from '../../core/settings.ts';
import { type Profiles, pickRows } from './profiles.ts';
import { ROUNDING, type Space } from './space.ts';

export type SimilaritySettings = Pick<Settings, 'componentTrees' | 'successRateDelta'>;

/** The success rate of a component never tried. */
const UNTRIED = -1;
const DELTA_SCALE = 1e9;

/** The trees' nodes in the order of a visit. Those that nobody has tried give way to their children. */
interface Forest {
  columns: Int32Array;
  /** For each node, the first one that is not below it. */
  nodeEnds: Int32Array;
  treeEnds: Int32Array;
}

function flatten(trees: readonly ComponentTree[], components: readonly string[]): Forest {
  const columns: number[] = [];
  const nodeEnds: number[] = [];
  const visit = ({ name, children = [] }: ComponentTree): number => {
    const [node, column] = [columns.length, components.indexOf(name)];
    if (column >= 0) columns.push(column);
    for (const child of children) visit(child);
    if (column >= 0) nodeEnds[node] = columns.length;
    return columns.length;
  };
  const treeEnds = Int32Array.from(trees.length > 0 ? trees : components.map((name) => ({ name })), visit);
  return { columns: Int32Array.from(columns), nodeEnds: Int32Array.from(nodeEnds), treeEnds };
}

/** Success rates, at a distance of 1 minus the tree similarity of Francillette et al. 2013. */
export class SkillSpace implements Space {
  readonly width: number;
  readonly points: Float64Array;
  readonly #tries: Float64Array;
  readonly #successes: Float64Array;
  readonly #forest: Forest;
  readonly #delta: number;
  /** Scratch space for `mayReach`: the bounds for a visit that goes from each node to the end of its tree. */
  readonly #mostAlikeFrom: Int32Array;
  readonly #fewestUnlikeFrom: Int32Array;

  constructor(profiles: Profiles, settings: SimilaritySettings, players: readonly number[]) {
    this.width = profiles.components.length;
    this.#tries = pickRows(profiles.tries, this.width, players);
    this.#successes = pickRows(profiles.successes, this.width, players);
    this.points = this.#tries.map((tries, cell) =>
      tries > 0 ? (this.#successes[cell] as number) / tries : UNTRIED,
    );
    this.#forest = flatten(settings.componentTrees, profiles.components);
    this.#delta = settings.successRateDelta;
    this.#mostAlikeFrom = new Int32Array(this.#forest.columns.length + 1);
    this.#fewestUnlikeFrom = this.#mostAlikeFrom.slice();
  }

  distance(a: number, b: number, limit: number): number {
    const { width, points } = this;
    const { columns, nodeEnds, treeEnds } = this.#forest;
    const delta = this.#delta;
    let sharedTrees = 0;
    let sum = 0;
    let node = 0;
    for (let tree = 0; tree < treeEnds.length; tree++) {
      const end = treeEnds[tree] as number;
      let visited = 0;
      let unlike = 0;
      while (node < end) {
        const left = a * width + (columns[node] as number);
        const right = b * width + (columns[node] as number);
        const leftRate = points[left] as number;
        const rightRate = points[right] as number;
        if (leftRate !== UNTRIED && rightRate !== UNTRIED) {
          visited++;
          const excess = Math.abs(leftRate - rightRate) - delta;
          if (Math.abs(excess) > ROUNDING ? excess < 0 : this.#areAlikeExactly(left, right)) {
            node = nodeEnds[node] as number;
            continue;
          }
          unlike++;
        }
        node++;
      }
      if (visited === 0) continue;
      sharedTrees++;
      sum += unlike / visited;
      if (sum > limit * treeEnds.length) return Number.POSITIVE_INFINITY;
    }
    return sharedTrees > 0 ? sum / sharedTrees : 1;
  }

  /**
   * There is no triangle inequality to lean on, and a node that turns alike can even add to the distance, by hiding
   * alike nodes below it. So this bounds the two counts apart: the fewest unlike nodes, and the most alike ones.
   */
  mayReach(point: number, box: Float64Array, radius: number): boolean {
    const { width, points } = this;
    const { columns, nodeEnds, treeEnds } = this.#forest;
    const reach = this.#delta + ROUNDING;
    const mostAlikeFrom = this.#mostAlikeFrom;
    const fewestUnlikeFrom = this.#fewestUnlikeFrom;
    let mostSharedTrees = 0;
    let leastSum = 0;
    for (let tree = 0, start = 0; tree < treeEnds.length; start = treeEnds[tree++] as number) {
      const end = treeEnds[tree] as number;
      let fewestUnlike = 0;
      let mayBeShared = false;
      mostAlikeFrom[end] = 0;
      fewestUnlikeFrom[end] = 0;
      for (let node = end - 1; node >= start; node--) {
        const column = columns[node] as number;
        const rate = points[point * width + column] as number;
        const low = box[column] as number;
        const high = box[width + column] as number;
        let mostAlike = mostAlikeFrom[node + 1] as number;
        fewestUnlike = fewestUnlikeFrom[node + 1] as number;
        if (rate !== UNTRIED && high !== UNTRIED) {
          mayBeShared = true;
          if (rate > low - reach && rate < high + reach) {
            const after = nodeEnds[node] as number;
            mostAlike = Math.max(mostAlike, 1 + (mostAlikeFrom[after] as number));
            fewestUnlike = fewestUnlikeFrom[after] as number;
          } else if (low !== UNTRIED) {
            fewestUnlike++;
          }
        }
        mostAlikeFrom[node] = mostAlike;
        fewestUnlikeFrom[node] = fewestUnlike;
      }
      if (mayBeShared) mostSharedTrees++;
      if (fewestUnlike > 0) leastSum += fewestUnlike / (fewestUnlike + (mostAlikeFrom[start] as number));
    }
    return mostSharedTrees > 0 ? leastSum <= radius * mostSharedTrees : radius >= 1;
  }

  /** In floats, 0.7 - 0.6 is under 0.1 and 0.8 - 0.7 is not. */
  #areAlikeExactly(left: number, right: number): boolean {
    const leftTries = this.#tries[left] as number;
    const rightTries = this.#tries[right] as number;
    const leftSuccesses = this.#successes[left] as number;
    const rightSuccesses = this.#successes[right] as number;
    const delta = Math.round(this.#delta * DELTA_SCALE);
    if (leftTries * rightTries * DELTA_SCALE <= Number.MAX_SAFE_INTEGER) {
      const gap = Math.abs(leftSuccesses * rightTries - rightSuccesses * leftTries);
      return gap * DELTA_SCALE < delta * leftTries * rightTries;
    }
    const gap = BigInt(leftSuccesses) * BigInt(rightTries) - BigInt(rightSuccesses) * BigInt(leftTries);
    return (
      (gap < 0n ? -gap : gap) * BigInt(DELTA_SCALE) < BigInt(delta) * BigInt(leftTries) * BigInt(rightTries)
    );
  }
}
