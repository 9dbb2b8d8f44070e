import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App } from 'aws-cdk-lib';
import { afterAll } from 'vitest';

const scratch = mkdtempSync(join(tmpdir(), 'levelmatch-infra-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const { context } = JSON.parse(readFileSync(new URL('../../cdk.json', import.meta.url), 'utf8'));

export const createApp = (extraContext = {}) =>
  new App({
    outdir: mkdtempSync(join(scratch, 'app-')),
    context: { ...context, ...extraContext, 'aws:cdk:disable-asset-staging': true },
  });

/** All text, as `cdk deploy -c NAME=VALUE` gives them. */
export const EVERY_PROP = {
  stage: 'beta',
  alertEmail: 'alerts@example.org',
  monthlyBudgetDollars: '7.5',
  requestsPerSecond: '200',
  guestsPerSecond: '0.5',
  logRetentionDays: '7',
  memoryMegabytes: '1024',
  consumerConcurrency: '20',
  domainName: 'match.example.org',
  certificateArn: 'arn:aws:acm:eu-west-1:111122223333:certificate/0a1b2c3d-0000-4000-8000-0123456789ab',
  existingTable: 'restored-table',
  permissionsBoundary: 'lab-boundary',
};
