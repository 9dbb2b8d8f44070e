// What a new instance of each function is first asked to do, in a game that lives in the embedded runtime.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { applyToPlayer } from '../../lib/core/engine/steps.ts';
import { createLevel } from '../../lib/core/level.ts';
import { createPlayer } from '../../lib/core/player.ts';
import type { Runtime } from '../../lib/local/runtime.ts';
import { readStack } from '../../lib/local/template/stack.ts';
import { createServiceCaller } from '../../lib/operator/service-caller.ts';
import { GameStore } from '../../lib/service/games/store/games.ts';
import type { Outgoing } from '../../lib/service/platform/queue.ts';
import { Table } from '../../lib/service/platform/table.ts';
import { evidenceMessages, playerMessage } from '../../lib/service/play/store/messages.ts';
import { Population } from '../support/population.ts';
import { DIST } from '../support/process.ts';

const GAME = 'cold';
const BATCH = 10;

/** The template's variables, with its budget, pointed at the runtime. */
export async function lambdaEnvironment({ aws }: Runtime): Promise<Record<string, string>> {
  const template = JSON.parse(await readFile(join(DIST, 'template.json'), 'utf8'));
  return {
    ...Object.assign(
      {},
      ...readStack(template, aws.endpoint).functions.map(({ environment }) => environment),
    ),
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: '512',
    AWS_REGION: aws.region,
    AWS_ENDPOINT_URL: aws.endpoint,
    AWS_ACCESS_KEY_ID: aws.credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: aws.credentials.secretAccessKey,
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
  };
}

/** Each gives a new event whenever it is called. */
export type FirstEvents = Record<'next' | 'guestNext' | 'outcomes' | 'evidence', () => object>;

export async function firstEvents({ url, adminKey, aws }: Runtime): Promise<FirstEvents> {
  const population = new Population(BATCH);
  const call = createServiceCaller({ url, key: adminKey, game: GAME });
  await call('PUT', '', '{}');
  await call('POST', '/levels', JSON.stringify({ levels: population.levels.map((id) => ({ id })) }));
  const { key } = await call<{ key: string }>('POST', '/keys', JSON.stringify({ role: 'server' }));
  const guest = await call<{ player: string; token: string }>('POST', '/guests', '{}');
  const game = await new GameStore(new Table(new DynamoDBClient(aws), aws.table)).get(GAME);
  assert(game);
  const { rules } = game;
  const receipt = { receivedAt: Date.now() };

  const next = (credential: string, player: string): object => ({
    routeKey: 'POST /v1/games/{game}/next',
    pathParameters: { game: GAME },
    headers: { authorization: `Bearer ${credential}` },
    requestContext: { http: { method: 'POST' } },
    body: JSON.stringify({ player, outcomes: population.plays(1).map((play) => ({ ...play, player })) }),
  });
  const batch = (messages: Outgoing[]): object => ({
    Records: messages.map(({ body }, index) => ({ messageId: String(index), body, attributes: {} })),
  });
  return {
    next: () => next(key, population.nextPlayer()),
    guestNext: () => next(guest.token, guest.player),
    outcomes: () =>
      batch(
        population
          .plays(BATCH)
          .map((play) => playerMessage(game, play.player, { outcomes: [play] }, receipt)),
      ),
    evidence() {
      const records = population.plays(BATCH).map((play) => {
        const [player, level] = [createPlayer(rules, play.player), createLevel(rules, play.level, 0)];
        return applyToPlayer(rules, player, level, play, receipt).record;
      });
      return batch(evidenceMessages(game, records));
    },
  };
}
