import { createEngineWithClock, type Engine } from './core/engine/create-engine.ts';
import type { SettingsInput } from './core/settings.ts';

/** Creates one game in memory. Settings that are left out come from the preset. */
export function createEngine(settings: SettingsInput = {}): Engine {
  return createEngineWithClock(settings, Date.now);
}

export type { Engine } from './core/engine/create-engine.ts';
export type { AnswerView, LevelView, PlayerView } from './core/engine/views.ts';
export type { Grade } from './core/grade.ts';
export { InputError } from './core/input.ts';
export type { LevelEdit } from './core/level.ts';
export type { Outcome, Result } from './core/outcome.ts';
export { type Glicko2Match, type Glicko2Rating, ratePeriod } from './core/rating/glicko2.ts';
export type { Decision } from './core/science/decisions.ts';
export type { NextReply, NextRequest, Offer } from './core/selection/reply.ts';
export type { Settings, SettingsInput } from './core/settings.ts';
