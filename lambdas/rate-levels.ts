import type { SQSHandler } from 'aws-lambda';
import { createRateLevels } from '../lib/service/consumers.ts';
import { createServices, lambdaSurroundings } from '../lib/service/wiring.ts';

const surroundings = lambdaSurroundings();
const consume = createRateLevels(createServices(surroundings));

export const handler: SQSHandler = surroundings.budget?.track(consume) ?? consume;
