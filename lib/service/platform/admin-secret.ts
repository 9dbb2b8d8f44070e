import { CLIENT_OPTIONS } from './aws.ts';
import { createCache, recall } from './cache.ts';

/** How long the old admin key may still work after the secret is changed. */
const ADMIN_KEY_CACHE_MS = 60_000;

/** The client is loaded only when a request may need it. */
export async function readSecret(SecretId: string): Promise<string | undefined> {
  const { GetSecretValueCommand, SecretsManagerClient } = await import('./secrets-client.ts');
  const { SecretString } = await new SecretsManagerClient(CLIENT_OPTIONS).send(
    new GetSecretValueCommand({ SecretId }),
  );
  return SecretString || undefined;
}

export function adminKeyReader(read: () => Promise<string | undefined>): () => Promise<string> {
  const cache = createCache<string, string>({ max: 1, ttl: ADMIN_KEY_CACHE_MS, fetchMethod: read });
  const load = (): Promise<string> => cache.forceFetch('adminKey');
  return async () => (await recall(cache, 'adminKey', load, Object.is)) as string;
}
