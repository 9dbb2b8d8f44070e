import { readFileSync } from 'node:fs';
import { Stack } from 'aws-cdk-lib';
import { Match, Template } from 'aws-cdk-lib/assertions';
import { AccountRootPrincipal, Role } from 'aws-cdk-lib/aws-iam';
import { expect, it } from 'vitest';
import { Levelmatch } from '../../lib/infra/index.ts';
import { resolveProps } from '../../lib/infra/props.ts';
import { createApp } from './app.ts';

const stack = new Stack(createApp(), 'My-Game');
const levelmatch = new Levelmatch(stack, 'Levelmatch', { exportEveryHours: 6, exportRetentionDays: 10 });
levelmatch.exports.grantQuery(new Role(stack, 'Analyst', { assumedBy: new AccountRootPrincipal() }));
const template = Template.fromStack(stack);
const all = (type) => Object.values(template.findResources(type)).map(({ Properties }) => Properties);

it('adds nothing to the default stack', () => {
  const built = readFileSync(new URL('../../dist/template.json', import.meta.url), 'utf8');
  expect(built).not.toMatch(/AWS::(S3|Glue|Athena)::|export-table|FailedExport/);
});

it('schedules exports that expire, with an alarm that the runbook covers', () => {
  expect(all('AWS::S3::Bucket')[0].LifecycleConfiguration.Rules).toMatchObject([{ ExpirationInDays: 10 }]);
  expect(JSON.stringify(all('AWS::Events::Rule'))).toContain('\\"everyHours\\":6,\\"fullEveryDays\\":7');
  template.hasResourceProperties('AWS::CloudWatch::Alarm', {
    MetricName: 'Errors',
    AlarmDescription: Match.stringLikeRegexp('"Failed export"'),
  });
  expect(readFileSync(new URL('../../docs/guides/runbook.md', import.meta.url), 'utf8')).toContain(
    '# Failed export\n',
  );
});

it('declares views without keys, in a database whose name Athena takes', () => {
  expect(all('AWS::Glue::Database')[0].DatabaseInput.Name).toMatch(/^[a-z0-9_]+$/);
  const views = all('AWS::Glue::Table')
    .map(({ TableInput }) => TableInput)
    .filter(({ TableType }) => TableType === 'VIRTUAL_VIEW');
  expect(views.map(({ Name }) => Name).sort()).toEqual([
    'answers',
    'enrolments',
    'journal',
    'levels',
    'outcomes',
    'players',
    'settings',
    'tasks',
  ]);
  const columns = views.flatMap(({ StorageDescriptor }) => StorageDescriptor.Columns.map(({ Name }) => Name));
  expect(columns.filter((name) => /^(pk|sk|uid|owner)$|key|hash/.test(name))).toEqual([]);
});

it('lets an analyst read the exported files only through Athena', () => {
  const statements = all('AWS::IAM::Policy').flatMap(({ PolicyDocument }) => PolicyDocument.Statement);
  expect(statements.filter(({ Resource }) => JSON.stringify(Resource).includes('/exports/'))).toMatchObject([
    { Condition: { 'ForAnyValue:StringEquals': { 'aws:CalledVia': 'athena.amazonaws.com' } } },
  ]);
});

it.each([
  [{ exportEveryHours: 25 }, /exportEveryHours/],
  [{ fullExportEveryDays: 13 }, /exportRetentionDays: must exceed/],
])('refuses %o', (props, message) => {
  expect(() => resolveProps(props)).toThrow(message);
});
