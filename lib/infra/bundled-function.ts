import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { type CfnResource, type Duration, Validations } from 'aws-cdk-lib';
import { PolicyDocument, PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import {
  Architecture,
  Code,
  Function as LambdaFunction,
  type RecursiveLoop,
  Runtime,
} from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { ENVIRONMENT } from '../service/platform/environment.ts';
import { createLogGroup } from './logs.ts';
import type { ResolvedProps } from './props.ts';

type Variable = keyof typeof ENVIRONMENT;

export interface BundledFunctionProps {
  /** The name of a file in `lambdas/`, without its extension. */
  bundle: string;
  description: string;
  timeout: Duration;
  environment: Partial<Record<Variable, string>>;
  permissions: PolicyStatement[];
  recursiveLoop?: RecursiveLoop;
  settings: Pick<ResolvedProps, 'logRetentionDays' | 'memoryMegabytes' | 'monthlyBudgetDollars'>;
}

function findBundle(name: string): string {
  // The package's own name resolves alike from lib/, from dist/lib/ and from a user's node_modules.
  const root = dirname(createRequire(import.meta.url).resolve('levelmatch/package.json'));
  const directory = join(root, 'dist', 'lambdas', name);
  if (!existsSync(directory)) throw new Error(`${directory} is missing. Run "npm run build" in ${root}.`);
  return directory;
}

/** One prebuilt handler with a log group and a role of its own. */
export class BundledFunction extends Construct {
  readonly function: LambdaFunction;

  constructor(scope: Construct, id: string, props: BundledFunctionProps) {
    super(scope, id);
    const { logRetentionDays, memoryMegabytes, monthlyBudgetDollars } = props.settings;
    const logGroup = createLogGroup(this, logRetentionDays);
    const writeLogs = new PolicyStatement({
      actions: ['logs:CreateLogStream', 'logs:PutLogEvents'],
      resources: [logGroup.logGroupArn],
    });
    const role = new Role(this, 'Role', {
      assumedBy: new ServicePrincipal('lambda.amazonaws.com'),
      inlinePolicies: { levelmatch: new PolicyDocument({ statements: [...props.permissions, writeLogs] }) },
    });
    const locations = Object.entries(props.environment).map(([name, value]) => [
      ENVIRONMENT[name as Variable],
      value,
    ]);
    this.function = new LambdaFunction(this, 'Function', {
      description: props.description,
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.ARM_64,
      memorySize: memoryMegabytes,
      code: Code.fromAsset(findBundle(props.bundle)),
      handler: 'index.handler',
      timeout: props.timeout,
      recursiveLoop: props.recursiveLoop,
      role,
      logGroup,
      environment: {
        ...Object.fromEntries(locations),
        [ENVIRONMENT.monthlyBudget]: String(monthlyBudgetDollars),
        POWERTOOLS_SERVICE_NAME: props.bundle,
      },
    });
    Validations.of(this.function).acknowledge({
      id: 'AwsSolutions::AwsSolutions-L1',
      reason: 'The runtime changes with a levelmatch release, not whenever CDK learns of a newer one.',
    });
    // The template names code only by its hash. This tells the embedded runtime which bundle to load.
    (this.function.node.defaultChild as CfnResource).addMetadata('levelmatch:bundle', props.bundle);
  }
}
