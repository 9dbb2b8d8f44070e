import type { SQSHandler } from 'aws-lambda';
import { createRatePlayers } from '../lib/service/consumers.ts';
import { createServices, lambdaSurroundings } from '../lib/service/wiring.ts';

const surroundings = lambdaSurroundings();
const consume = createRatePlayers(createServices(surroundings));

export const handler: SQSHandler = surroundings.budget?.track(consume) ?? consume;
