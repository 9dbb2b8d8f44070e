import { afterEach, expect, it, vi } from 'vitest';
import { createTelemetry } from '../../../lib/service/platform/telemetry.ts';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

it('publishes trouble as a metric, and routine counts only as a log line', async () => {
  vi.stubEnv('AWS_LAMBDA_FUNCTION_NAME', 'stage-rate-players');
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  const telemetry = createTelemetry();
  await telemetry.count({ OutcomesApplied: 5, Retries: 0 });
  await telemetry.count({ OutcomesApplied: 0, Retries: 2 });
  expect(write.mock.calls.map(([line]) => JSON.parse(line))).toMatchObject([
    { level: 'INFO', OutcomesApplied: 5 },
    { level: 'INFO', Retries: 2 },
    {
      _aws: { CloudWatchMetrics: [{ Metrics: [{ Name: 'Retries' }] }] },
      service: 'stage-rate-players',
      Retries: 2,
    },
  ]);
});
