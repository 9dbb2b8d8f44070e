import '../lib/service/configure-zod.ts';
import type { SQSHandler } from 'aws-lambda';
import { createRatePlayers } from '../lib/service/consumers/rate-players.ts';
import { lambdaSurroundings, ratePlayersServices } from '../lib/service/wiring.ts';

const surroundings = lambdaSurroundings();
const consume = createRatePlayers(ratePlayersServices(surroundings));

export const handler: SQSHandler = surroundings.budget?.track(consume) ?? consume;
