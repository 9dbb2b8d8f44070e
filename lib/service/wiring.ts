import { sum } from 'd3-array';
import { Budget } from './budget/budget.ts';
import { BudgetStore } from './budget/store.ts';
import { adminKeyReader, readSecret } from './platform/admin-secret.ts';
import { type AwsClients, createAwsClients } from './platform/aws.ts';
import { settleAll } from './platform/batching.ts';
import { ENVIRONMENT, readEnvironment } from './platform/environment.ts';
import { type Lag, lagOfEnvironment, NO_LAG } from './platform/lag.ts';
import { Meter } from './platform/meter.ts';
import { Queue } from './platform/queue.ts';
import type { Services } from './platform/services.ts';
import { Table } from './platform/table.ts';
import { createTelemetry, type Telemetry } from './platform/telemetry.ts';

/** What a Lambda gets from the world around it. Tests supply their own. */
export interface Surroundings {
  clients: AwsClients;
  setting(name: keyof typeof ENVIRONMENT): string;
  telemetry: Telemetry;
  budget?: Budget;
  lag?: Lag;
}

export function createServices(
  { clients, setting, telemetry, budget, lag = NO_LAG }: Surroundings,
  adminKey: Services['adminKey'] = adminKeyReader(() => readSecret(setting('adminSecret'))),
): Services {
  const queue = (name: keyof typeof ENVIRONMENT): Queue => new Queue(clients.sqs, setting(name));
  return {
    table: new Table(clients.dynamodb, setting('table')),
    outcomes: queue('outcomesQueue'),
    evidence: queue('evidenceQueue'),
    deadLetters: { outcomes: queue('outcomesDeadLetters'), evidence: queue('evidenceDeadLetters') },
    budget,
    telemetry,
    lag,
    adminKey,
  };
}

/** The embedded runtime sets no budget, but the clients are metered there too, for guests' allowances. */
export function lambdaSurroundings({ admitsRequests = false } = {}): Surroundings {
  const plain = {
    clients: createAwsClients(),
    setting: readEnvironment,
    telemetry: createTelemetry(),
    lag: lagOfEnvironment(),
  };
  const dollars = process.env[ENVIRONMENT.monthlyBudget];
  const meter = new Meter();
  const metered = { ...plain, clients: meter.watch(plain.clients) };
  if (!dollars) return metered;
  // The budget's own calls are not charged to whichever request happens to cause them.
  const { table, outcomes, evidence } = createServices(plain);
  const budget = new Budget({
    dollars: Number(dollars),
    gigabytes: Number(process.env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE) / 1024,
    meter,
    store: BudgetStore.of(table),
    backlog: admitsRequests
      ? async () => sum(await settleAll([outcomes.depth(), evidence.depth()]))
      : undefined,
    logger: plain.telemetry.logger,
  });
  return { ...metered, budget };
}
