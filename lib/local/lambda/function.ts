import { randomUUID } from 'node:crypto';
import { devNull } from 'node:os';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Credentials } from '../aws/endpoint.ts';
import { REGION } from '../aws/names.ts';
import type { FunctionDefinition } from '../template/stack.ts';
import { Instance } from './instance.ts';

/** Lambda's limit on an event, and on a result. */
export const MAX_PAYLOAD_BYTES = 6 * 1024 * 1024;

/**
 * One thread runs a function's invocations, so more at once would only bring each nearer its timeout. The rest wait
 * their turn, and that time does not count.
 */
const MAX_RUNNING = 16;
/** Where each invocation takes a thread. It is what a new AWS account leaves for `api`. */
const MAX_INSTANCES = 4;

export interface FunctionHost {
  /** The bundle's `index.mjs`. */
  file: string;
  endpoint: string;
  credentials: Credentials;
  log(text: string): void;
  /** As on Lambda, an instance serves one invocation at a time, and is frozen between them. */
  freezes: boolean;
  /** Called after each invocation. */
  onSettled(): void;
}

/** The function's whole environment. Nothing is inherited, so the user's AWS account and proxies are out of reach. */
function environment(definition: FunctionDefinition, host: FunctionHost): Record<string, string> {
  return {
    ...definition.environment,
    TZ: 'UTC',
    AWS_LAMBDA_FUNCTION_NAME: definition.bundle,
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: String(definition.memoryMegabytes),
    AWS_LAMBDA_INITIALIZATION_TYPE: 'on-demand',
    AWS_REGION: REGION,
    AWS_ENDPOINT_URL: host.endpoint,
    AWS_ACCESS_KEY_ID: host.credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: host.credentials.secretAccessKey,
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
  };
}

/** A Lambda function: its instances, each replaced when it crashes or overruns. */
export class LocalFunction {
  readonly #definition: FunctionDefinition;
  readonly #host: FunctionHost;
  readonly #limit: LimitFunction;
  readonly #running = new Set<Promise<string>>();
  #instances: Instance[] = [];
  #stopped = false;

  constructor(definition: FunctionDefinition, host: FunctionHost) {
    this.#definition = definition;
    this.#host = host;
    this.#limit = pLimit(host.freezes ? MAX_INSTANCES : MAX_RUNNING);
    this.#take();
  }

  get busy(): boolean {
    return this.#running.size > 0;
  }

  async loaded(): Promise<void> {
    await this.#take().loaded;
  }

  /** Takes the event as JSON text. A failure is logged, then thrown. */
  async invoke(event: string): Promise<unknown> {
    const { bundle, arn, memoryMegabytes, timeoutSeconds } = this.#definition;
    if (this.#stopped) throw new Error(`${bundle} has stopped`);
    const context = {
      awsRequestId: randomUUID(),
      functionName: bundle,
      functionVersion: '$LATEST',
      invokedFunctionArn: arn,
      memoryLimitInMB: String(memoryMegabytes),
    };
    const invocation = this.#limit(() => this.#take().invoke(event, context, timeoutSeconds * 1000));
    this.#running.add(invocation);
    try {
      const result = await invocation;
      if (Buffer.byteLength(result) > MAX_PAYLOAD_BYTES) throw new Error('The result is larger than 6 MB');
      return JSON.parse(result);
    } catch (error) {
      this.#host.log(`${bundle} failed: ${(error as Error).message}\n`);
      throw error;
    } finally {
      this.#running.delete(invocation);
      this.#host.onSettled();
    }
  }

  /** Lets running invocations end first. */
  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.allSettled(this.#running);
    await Promise.all(this.#instances.map((instance) => instance.stop()));
  }

  /** The oldest instance that can take an invocation, or else a new one. */
  #take(): Instance {
    const { file, log, freezes } = this.#host;
    this.#instances = this.#instances.filter(({ retired }) => !retired);
    const free = this.#instances.find(({ idle }) => idle || !freezes);
    if (free) return free;
    const launched = new Instance(file, environment(this.#definition, this.#host), log, freezes);
    this.#instances.push(launched);
    return launched;
  }
}
