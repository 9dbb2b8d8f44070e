import { Logger } from '@aws-lambda-powertools/logger';

/** No log line may hold a player's id: erasure cannot reach it. */
export interface Telemetry {
  logger: Pick<Logger, 'info' | 'warn' | 'error'>;
  /** Logs the counts that are not zero, as one line. */
  count(counts: Record<string, number>): Promise<void> | void;
}

/** A metric is billed for each hour in which it gets a value, so only counts of trouble are metrics too. */
const METRICS = new Set(['Retries', 'DeadLetters']);

export function createTelemetry(): Telemetry {
  const logger = new Logger();
  return {
    logger,
    async count(counts) {
      const some = Object.entries(counts).filter(([, value]) => value > 0);
      if (some.length > 0) logger.info('Counts', Object.fromEntries(some));
      const trouble = some.filter(([name]) => METRICS.has(name));
      if (trouble.length > 0) await publish(trouble);
    },
  };
}

/** Most instances meet no trouble, and never load this library. */
async function publish(counts: [name: string, value: number][]): Promise<void> {
  const { Metrics, MetricUnit } = await import('@aws-lambda-powertools/metrics');
  // Unlike the service's name, the function's differs from stage to stage.
  const metrics = new Metrics({ namespace: 'levelmatch', serviceName: process.env.AWS_LAMBDA_FUNCTION_NAME });
  for (const [name, value] of counts) metrics.addMetric(name, MetricUnit.Count, value);
  metrics.publishStoredMetrics();
}
