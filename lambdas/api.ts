import type { APIGatewayProxyHandlerV2 } from 'aws-lambda';
import { createApi } from '../lib/service/api.ts';
import { createServices, lambdaSurroundings } from '../lib/service/wiring.ts';

const surroundings = lambdaSurroundings({ admitsRequests: true });
const api = createApi(createServices(surroundings));

export const handler: APIGatewayProxyHandlerV2 = surroundings.budget?.track(api) ?? api;
