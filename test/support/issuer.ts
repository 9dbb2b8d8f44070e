import { onTestFinished } from 'vitest';
import { createIssuer } from './open-id-issuer.ts';

/** An OpenID Connect issuer for one test. */
export async function startIssuer() {
  const issuer = await createIssuer();
  onTestFinished(issuer.stop);
  return issuer;
}
