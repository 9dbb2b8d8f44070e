export const LOOPBACK_HOSTS = ['localhost', '127.0.0.1', '[::1]'];

/** Pages on the developer's own machine. A site that is published must be listed. */
export const DEFAULT_ORIGINS: readonly string[] = LOOPBACK_HOSTS.map((host) => `http://${host}:*`);
