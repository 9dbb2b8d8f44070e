/** The environment variables through which the CDK construct tells the Lambdas where things are. */
export const ENVIRONMENT = {
  table: 'TABLE_NAME',
  outcomesQueue: 'OUTCOMES_QUEUE_URL',
  outcomesDeadLetters: 'OUTCOMES_DEAD_LETTERS_URL',
  evidenceQueue: 'EVIDENCE_QUEUE_URL',
  evidenceDeadLetters: 'EVIDENCE_DEAD_LETTERS_URL',
  adminSecret: 'ADMIN_SECRET_ARN',
  monthlyBudget: 'MONTHLY_BUDGET_DOLLARS',
  localLag: 'LOCAL_LAG_SECONDS',
} as const;

/**
 * A consumer dead-letters a message itself, with its reason, on the last of these receives.
 * The queue's own redrive policy takes over one later, for a consumer that dies before it can.
 */
export const MAX_RECEIVES = 10;

/** How long a message that has failed this many times is hidden. */
export const retrySeconds = (receives: number): number => 2 ** (receives - 1);

export function readEnvironment(name: keyof typeof ENVIRONMENT): string {
  const value = process.env[ENVIRONMENT[name]];
  if (!value) throw new Error(`The environment variable ${ENVIRONMENT[name]} is not set`);
  return value;
}
