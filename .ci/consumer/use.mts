// A user's program. It is type-checked and run against the installed package.
import assert from 'node:assert/strict';
import { App, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { createEngine, type NextReply } from 'levelmatch';
import { Levelmatch } from 'levelmatch/cdk';
import { createClient } from 'levelmatch/client';
import { findMatch } from 'levelmatch/multiplayer';

const engine = createEngine();
engine.addLevels([{ id: 'a' }]);
const { levels }: NextReply = engine.next({ player: 'p' });
assert.equal(levels[0]?.id, 'a');
// @ts-expect-error The types are real ones, and not `any`.
assert.throws(() => engine.record({ id: 'o', player: 'p', level: 'a', result: 'draw' }));

assert.equal(typeof createClient, 'function');
assert.equal(typeof findMatch, 'function');

const stack = new Stack(new App(), 'Mine');
new Levelmatch(stack, 'Levels');
Template.fromStack(stack).resourceCountIs('AWS::DynamoDB::Table', 1);
