import { Stack, Validations } from 'aws-cdk-lib';
import { AccessLogFormat } from 'aws-cdk-lib/aws-apigateway';
import {
  type CfnStage,
  DomainName,
  HttpApi,
  HttpIntegrationType,
  type HttpMethod,
  HttpRoute,
  HttpRouteIntegration,
  type HttpRouteIntegrationConfig,
  HttpRouteKey,
  LogGroupLogDestination,
  PayloadFormatVersion,
} from 'aws-cdk-lib/aws-apigatewayv2';
import { Certificate } from 'aws-cdk-lib/aws-certificatemanager';
import { ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { LogGroup } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import { ROUTES } from '../service/routes.ts';
import { pinLogicalId } from './logical-id.ts';
import { createLogGroup } from './logs.ts';
import type { ResolvedProps } from './props.ts';

/** No address and no query string: either could identify a player. */
const ACCESS_LOG_FORMAT = JSON.stringify({
  requestId: '$context.requestId',
  time: '$context.requestTime',
  route: '$context.routeKey',
  status: '$context.status',
  lambdaStatus: '$context.integration.integrationStatus',
  milliseconds: '$context.responseLatency',
  error: '$context.error.message',
  integrationError: '$context.integrationErrorMessage',
});

/**
 * CDK's Lambda integration adds a permission per route, and a function's policy holds only 20 KB.
 * This one adds none, and the gateway adds one for the whole API.
 */
class ProxyIntegration extends HttpRouteIntegration {
  private readonly handler: IFunction;

  constructor(handler: IFunction) {
    super('Integration');
    this.handler = handler;
  }

  override bind(): HttpRouteIntegrationConfig {
    return {
      type: HttpIntegrationType.AWS_PROXY,
      uri: this.handler.functionArn,
      payloadFormatVersion: PayloadFormatVersion.VERSION_2_0,
    };
  }
}

export interface GatewayProps extends ResolvedProps {
  handler: IFunction;
}

const CREATE_GUEST = 'POST /v1/games/{game}/guests';

/** The account's own limit on a burst. A stage that asks for more fails to deploy. */
const MAX_BURST = 5000;

const burstOf = (rate: number, seconds: number): number => Math.min(MAX_BURST, Math.ceil(rate * seconds));

/** Sends every request to one function, which answers for credentials, unknown routes and CORS. */
export class Gateway extends Construct {
  readonly httpApi: HttpApi;
  readonly accessLogs: LogGroup;
  readonly domain: DomainName | undefined;

  constructor(scope: Construct, id: string, props: GatewayProps) {
    super(scope, id);
    const { handler, logicalIdPrefix, requestsPerSecond, guestsPerSecond } = props;
    this.accessLogs = createLogGroup(this, props.logRetentionDays);
    this.domain = this.createDomain(props);
    const stack = Stack.of(this);
    this.httpApi = new HttpApi(this, 'HttpApi', {
      apiName: stack.stackName,
      description: 'levelmatch',
      createDefaultStage: false,
    });
    const stage = this.httpApi.addStage('Stage', {
      stageName: '$default',
      autoDeploy: true,
      throttle: { rateLimit: requestsPerSecond, burstLimit: burstOf(requestsPerSecond, 2) },
      domainMapping: this.domain && { domainName: this.domain },
      accessLogSettings: {
        destination: new LogGroupLogDestination(this.accessLogs),
        format: AccessLogFormat.custom(ACCESS_LOG_FORMAT),
      },
    });
    // Shipped games hold the URL, so the API must never be replaced. Its stage and routes are
    // pinned with it, since a replacement would clash with the one that it replaces.
    pinLogicalId(this.httpApi, `${logicalIdPrefix}HttpApi`);
    pinLogicalId(stage, `${logicalIdPrefix}Stage`);

    // $default alone would serve every route, but named ones can be logged and throttled one by one.
    const namedKeys = ROUTES.map(({ method, path }) => HttpRouteKey.with(path, method as HttpMethod));
    const integration = new ProxyIntegration(handler);
    for (const routeKey of [HttpRouteKey.DEFAULT, ...namedKeys]) {
      const name = `Route${routeKey.key.replace(/[^a-z0-9]/gi, '')}`;
      const route = new HttpRoute(this, name, { httpApi: this.httpApi, routeKey, integration });
      pinLogicalId(route, logicalIdPrefix + name);
      if (routeKey.key === CREATE_GUEST) {
        const settings = stage.node.defaultChild as CfnStage;
        settings.routeSettings = {
          [CREATE_GUEST]: {
            ThrottlingRateLimit: guestsPerSecond,
            ThrottlingBurstLimit: burstOf(guestsPerSecond, 20),
          },
        };
        // The gateway refuses settings for a route that does not exist yet.
        settings.node.addDependency(route.node.defaultChild as Construct);
      }
      Validations.of(route).acknowledge({
        id: 'AwsSolutions::AwsSolutions-APIG4',
        reason: 'The function checks every credential itself, which saves invoking an authorizer.',
      });
    }
    // One star, since the ARN of a request to $default has fewer segments than that of a named route.
    handler.addPermission('Invoke', {
      scope: this,
      principal: new ServicePrincipal('apigateway.amazonaws.com'),
      sourceArn: stack.formatArn({ service: 'execute-api', resource: this.httpApi.apiId, resourceName: '*' }),
    });
  }

  private createDomain({
    domainName,
    certificateArn,
    logicalIdPrefix,
  }: GatewayProps): DomainName | undefined {
    if (domainName === undefined || certificateArn === undefined) return undefined;
    const certificate = Certificate.fromCertificateArn(this, 'Certificate', certificateArn);
    const domain = new DomainName(this, 'Domain', { domainName, certificate });
    pinLogicalId(domain, `${logicalIdPrefix}Domain`);
    return domain;
  }
}
