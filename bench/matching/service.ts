import { createMeteredService, type MeteredService } from '../support/metered-service.ts';
/** The real handlers with a new game. */
export async function createMatchService(settings: object = {}): Promise<MeteredService> {
  const service = createMeteredService();
  await service.call('PUT', '', settings);
  return service;
}
