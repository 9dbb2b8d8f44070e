import { DEFAULT_MODEL } from './rating/models.ts';

export const PRESET_NAMES = ['default', 'paradox', 'foldit'] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

export const PARADOX_CURVE = { curve: 'logistic', midpoint: 1900, steepness: 0.005 };
export const FOLDIT_CURVE = { curve: 'logistic', midpoint: 200, steepness: 0.0110413 };

const COMMON = {
  playerStart: {},
  levelStart: {},
  frozenLevels: false,
  policy: 'windowed',
  window: 0.05,
  order: [],
  explore: 0,
  tooHard: null,
  placement: 0,
  minResults: 1,
  choiceSpread: 0.15,
  tutorial: [],
  firstLevel: null,
  skillChain: {},
  leavesPool: 'seen',
  recycle: true,
  runLosses: null,
  pools: {},
  seed: 0,
  experiment: null,
};

/** Named bundles of settings. `resolveSettings` checks them like any other input. */
export const PRESETS: Record<PresetName, object> = {
  default: {
    ...COMMON,
    model: DEFAULT_MODEL,
    desiredWinRate: 0.7,
    explore: 0.25,
    tooHard: 0.2,
    placement: 50,
    minResults: 3,
  },
  // Sarkar et al. 2017
  paradox: {
    ...COMMON,
    model: { name: 'glicko2', forecast: 'ratings' },
    desiredWinRate: PARADOX_CURVE,
  },
  // Stoneman et al. 2022
  foldit: {
    ...COMMON,
    model: { name: 'glicko2', forecast: 'level-deviation' },
    playerStart: { rating: 1 },
    policy: 'closest',
    desiredWinRate: FOLDIT_CURVE,
    leavesPool: 'completed',
    runLosses: 3,
  },
};
