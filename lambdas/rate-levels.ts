import '../lib/service/configure-zod.ts';
import type { SQSHandler } from 'aws-lambda';
import { createRateLevels } from '../lib/service/consumers/rate-levels.ts';
import { lambdaSurroundings, rateLevelsServices } from '../lib/service/wiring.ts';

const surroundings = lambdaSurroundings();
const consume = createRateLevels(rateLevelsServices(surroundings));

export const handler: SQSHandler = surroundings.budget?.track(consume) ?? consume;
