import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ENVIRONMENT } from '../service/platform/environment.ts';
import { dynamoDbService } from './aws/dynamodb.ts';
import { AwsEndpoint, type Credentials, type Interceptor } from './aws/endpoint.ts';
import { REGION } from './aws/names.ts';
import { compilePolicy } from './aws/policy.ts';
import { secretsService } from './aws/secrets.ts';
import { loadAdminKey, openDataFolder } from './data-folder.ts';
import { createGateway } from './gateway/gateway.ts';
import { close, listen } from './http.ts';
import { LocalFunction } from './lambda/function.ts';
import { Trigger } from './lambda/trigger.ts';
import { openQueues, type Queue } from './sqs/queue.ts';
import { sqsService } from './sqs/service.ts';
import { Storage } from './storage.ts';
import type { Template } from './template/resolve.ts';
import { readStack, type Stack } from './template/stack.ts';
import { WorstCase } from './worst-case.ts';

export type { AwsCall, Interceptor } from './aws/endpoint.ts';
export { AwsError } from './aws/errors.ts';
export { PortInUseError } from './http.ts';

export interface RuntimeOptions {
  /** The HTTP API's port on loopback. By default, a free one. */
  port?: number;
  /** The folder to keep everything in. Without one, it is all in memory. */
  data?: string;
  /** The queues' clock, in milliseconds: it times deduplication, delays and visibility. */
  now?: () => number;
  intercept?: Interceptor;
  /** Takes the functions' warnings and errors. By default they go to stderr. */
  log?: (text: string) => void;
  /** The folder with `template.json` and `lambdas/`. By default, this package's build. */
  build?: string;
  /** Applies the template's gateway throttles. */
  throttled?: boolean;
  /** In dollars. Without one, nothing is metered or refused. */
  monthlyBudget?: number;
  /**
   * Behaves like AWS at its worst: eventual reads, indexes and the queues' counts are this many seconds behind, and
   * an instance of a function serves one invocation at a time and is frozen between them.
   */
  worstCase?: number;
}

const QUEUE_ROLES = ['outcomesQueue', 'outcomesDeadLetters', 'evidenceQueue', 'evidenceDeadLetters'] as const;

/** Direct access, as an operator or a trusted back end has it. An SDK client takes this as its configuration. */
export interface AwsAccess extends Record<(typeof QUEUE_ROLES)[number], string> {
  endpoint: string;
  region: string;
  /** These may do anything. */
  credentials: Credentials;
  table: string;
}

export interface Runtime {
  url: string;
  adminKey: string;
  aws: AwsAccess;
  /** Resolves when no queue holds work for a function. Delayed messages do not count, as in `GET /status`. It skips any lag. */
  drained(): Promise<void>;
  /** Lets running invocations end, then closes everything. Queued messages stay in the data folder. */
  stop(): Promise<void>;
}

type Defer = (cleanUp: () => Promise<unknown>) => void;

const DRAIN_POLL_MS = 2;

function packageBuild(): string {
  return join(dirname(createRequire(import.meta.url).resolve('levelmatch/package.json')), 'dist');
}

async function readTemplate(build: string): Promise<Template> {
  const file = join(build, 'template.json');
  if (!existsSync(file)) throw new Error(`${file} is missing. Run \`npm run build\` first.`);
  return JSON.parse(await readFile(file, 'utf8'));
}

function operatorAccess(stack: Stack, endpoint: string, aws: AwsEndpoint): AwsAccess {
  const variables = Object.assign({}, ...stack.functions.map(({ environment }) => environment));
  const queueUrls = Object.fromEntries(QUEUE_ROLES.map((role) => [role, variables[ENVIRONMENT[role]]]));
  return {
    ...(queueUrls as Record<(typeof QUEUE_ROLES)[number], string>),
    endpoint,
    region: REGION,
    credentials: aws.issueCredentials('operator', () => true),
    table: stack.table.TableName,
  };
}

/** Nothing here is billed or late, so limits and lag apply only on request. */
function withLimits(stack: Stack, { throttled, monthlyBudget, worstCase = 0 }: RuntimeOptions): Stack {
  const local = {
    [ENVIRONMENT.monthlyBudget]: String(monthlyBudget ?? ''),
    [ENVIRONMENT.localLag]: String(worstCase),
  };
  return {
    ...stack,
    routes: throttled ? stack.routes : stack.routes.map((route) => ({ ...route, throttle: undefined })),
    functions: stack.functions.map((lambda) => ({
      ...lambda,
      environment: { ...lambda.environment, ...local },
    })),
  };
}

async function assemble(options: RuntimeOptions, defer: Defer): Promise<Omit<Runtime, 'stop'>> {
  const { port = 0, data, now = Date.now, intercept, build = packageBuild() } = options;
  const { log = (text: string): void => void process.stderr.write(text) } = options;
  const template = await readTemplate(build);
  const storage = await (data === undefined ? Storage.open() : openDataFolder(data));
  defer(() => storage.close());

  // The SDK keeps idle connections for ever, and would lose a call on one that we had just closed.
  const awsServer = createServer({ keepAliveTimeout: 0 });
  const endpoint = await listen(awsServer, 0);
  defer(() => close(awsServer));
  const stack = withLimits(readStack(template, endpoint), options);
  const adminKey = await loadAdminKey(data, stack.adminSecret.length);
  const queues = await openQueues(stack.queues, storage, now);
  const worstCase = options.worstCase
    ? await WorstCase.open(options.worstCase * 1000, storage, queues)
    : undefined;
  defer(async () => worstCase?.close());
  const [table, sqs] = [dynamoDbService(storage, stack.table), sqsService(storage, queues)];
  const services = {
    dynamodb: worstCase?.table(table, dynamoDbService(worstCase.replica, stack.table)) ?? table,
    sqs: worstCase?.queues(sqs) ?? sqs,
    secretsmanager: secretsService(new Map([[stack.adminSecret.arn, adminKey]])),
  };
  const aws = new AwsEndpoint(services, intercept);
  awsServer.on('request', (request, response) => aws.handle(request, response));

  const functions = new Map<string, LocalFunction>();
  const functionOf = (bundle: string): LocalFunction => functions.get(bundle) as LocalFunction;
  const triggers: Trigger[] = [];
  const gateway = createGateway(stack, (bundle, event) => functionOf(bundle).invoke(event));
  defer(async () => {
    gateway.close(); // takes no new connections, while running requests get their replies
    await Promise.all([...triggers, ...functions.values()].map((part) => part.stop()));
    await close(gateway);
  });

  for (const definition of stack.functions) {
    const { bundle, statements } = definition;
    const file = join(build, 'lambdas', bundle, 'index.mjs');
    const credentials = aws.issueCredentials(bundle, compilePolicy(statements));
    const onSettled = (): void => {
      for (const trigger of triggers) trigger.wake();
    };
    const host = { file, endpoint, credentials, log, onSettled, freezes: worstCase !== undefined };
    functions.set(bundle, new LocalFunction(definition, host));
  }
  const url = await listen(gateway, port);
  await Promise.all([...functions.values()].map((lambda) => lambda.loaded()));

  const isQuiet = (): boolean => ![...functions.values()].some((lambda) => lambda.busy);
  for (const trigger of stack.triggers) {
    triggers.push(
      new Trigger(trigger, queues.get(trigger.queue) as Queue, functionOf(trigger.bundle), isQuiet),
    );
  }

  return {
    url,
    adminKey,
    aws: operatorAccess(stack, endpoint, aws),
    async drained() {
      while (!triggers.every((trigger) => trigger.drained)) await sleep(DRAIN_POLL_MS, null, { ref: false });
      await worstCase?.catchUp();
    },
  };
}

/** Runs the whole service on loopback: the built Lambda bundles, wired as the built template describes. */
export async function startRuntime(options: RuntimeOptions = {}): Promise<Runtime> {
  const cleanUps: (() => Promise<unknown>)[] = [];
  let stopped: Promise<void> | undefined;
  const unwind = async (): Promise<void> => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  };
  const stop = (): Promise<void> => {
    stopped ??= unwind();
    return stopped;
  };
  try {
    return { ...(await assemble(options, (cleanUp) => cleanUps.push(cleanUp))), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
