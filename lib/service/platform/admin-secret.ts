import { CLIENT_OPTIONS } from './aws.ts';
import { createCache } from './cache.ts';

/** How long the old admin key may still work after the secret is changed. */
const ADMIN_KEY_CACHE_MS = 60_000;

/** Reads the admin key from Secrets Manager. Its client is loaded only when a request may need it. */
export function adminKeyReader(secretArn: () => string): () => Promise<string> {
  const cache = createCache<string, string>({
    max: 1,
    ttl: ADMIN_KEY_CACHE_MS,
    async fetchMethod(SecretId) {
      const { GetSecretValueCommand, SecretsManagerClient } = await import('./secrets-client.ts');
      const { SecretString } = await new SecretsManagerClient(CLIENT_OPTIONS).send(
        new GetSecretValueCommand({ SecretId }),
      );
      return SecretString || undefined;
    },
  });
  return () => cache.forceFetch(secretArn());
}
