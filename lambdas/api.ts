import '../lib/service/configure-zod.ts';
import type { APIGatewayProxyHandlerV2 } from 'aws-lambda';
import { adminKeyReader } from '../lib/service/admin-secret.ts';
import { createApi } from '../lib/service/api/handler.ts';
import { apiServices, lambdaSurroundings } from '../lib/service/wiring.ts';

const surroundings = lambdaSurroundings({ admitsRequests: true });
const api = createApi(apiServices(surroundings, adminKeyReader(surroundings.setting('adminSecret'))));

export const handler: APIGatewayProxyHandlerV2 = surroundings.budget?.track(api) ?? api;
