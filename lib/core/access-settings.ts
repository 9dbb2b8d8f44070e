import * as z from 'zod';
import { DEFAULT_ORIGINS, LOOPBACK_HOSTS } from './origins.ts';

const ORIGIN_PATTERN =
  /^(\*|[a-z][a-z\d+.-]*:\/\/((\*\.)?[a-z\d_-]+(\.[a-z\d_-]+)*|\[[\da-f:]+\])(:(\d+|\*))?)$/;

/** As a browser writes it: in lower case, with no closing slash and no default port. */
function tidyOrigin(origin: string): string {
  return origin
    .trim()
    .toLowerCase()
    .replace(/\/$/, '')
    .replace(/^(https:.*):443$|^(http:.*):80$/, '$1$2');
}

const originSchema = z
  .string()
  .max(256)
  .overwrite(tidyOrigin)
  .regex(ORIGIN_PATTERN, 'must be an origin with no path, such as https://example.org, or *');

/** Keys fetched over plain HTTP could be swapped on the way, unless they never leave the machine. */
function isIssuer(text: string): boolean {
  if (!URL.canParse(text) || /[?#\s]/.test(text)) return false;
  const { protocol, hostname } = new URL(text);
  return protocol === 'https:' || (protocol === 'http:' && LOOPBACK_HOSTS.includes(hostname));
}

const openIdSchema = z.strictObject({
  issuer: z
    .string()
    .max(512)
    .refine(isIssuer, 'must be an https URL with no query')
    .describe(
      "The provider's address, exactly as in its tokens' `iss`. It must use https, unless it is on this machine.",
    ),
  audience: z.string().min(1).max(512).describe("The game's client id at that provider."),
});

/** Who may reach a game. No preset sets these, so each has a default of its own. */
export const accessSettings = {
  allowedOrigins: z
    .array(originSchema)
    .max(50)
    .default(() => [...DEFAULT_ORIGINS])
    .describe(
      'The sites whose pages may call the game, such as `https://game.example`, `https://*.game.example` or `*`.',
    ),
  guestOutcomesPerDay: z
    .int()
    .min(1)
    .default(2000)
    .describe('The most outcomes that one guest may send in a UTC day.'),
  openId: z
    .array(openIdSchema)
    .max(10)
    .default([])
    .describe('The OpenID Connect providers whose accounts guests may link.'),
};
