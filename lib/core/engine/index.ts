// All that the other layers may use of the core.

export * from '../components/index.ts';
export * from '../experiments/enrolment.ts';
export * from '../grade.ts';
export * from '../input.ts';
export * from '../level.ts';
export * from '../matching/index.ts';
export { DEFAULT_ORIGINS } from '../origins.ts';
export * from '../outcome.ts';
export * from '../own-rules.ts';
export * from '../player.ts';
export * from '../presets.ts';
export * from '../random.ts';
export { MAX_DEVIATION, type Rating, type Terms } from '../rating/model.ts';
export * from '../rules.ts';
export * from '../selection/listing.ts';
export { createOutlook } from '../selection/outlook.ts';
export * from '../selection/reply.ts';
export type { Cycle, Spill } from '../selection/seen.ts';
export * from '../selection/select.ts';
export * from '../selection/source.ts';
export * from '../settings.ts';
export * from '../tally.ts';
export * from '../waves/index.ts';
export * from './memory-game.ts';
export * from './rebuild.ts';
export * from './steps.ts';
export * from './views.ts';
