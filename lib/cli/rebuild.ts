import { parseInput } from '../core/input.ts';
import { type Settings, settingsSchema } from '../core/settings.ts';
import { rebuildGame } from './repair/rebuild-game.ts';
import { RemoteGame } from './repair/remote-game.ts';
import { count } from './reporter.ts';
import { createServiceCaller, type ServiceOptions } from './service-caller.ts';

export interface RebuildOptions extends ServiceOptions {
  model?: string;
  undo?: boolean;
  wait: number;
  json?: boolean;
}

function parseModel(text: string): Settings['model'] {
  let model: unknown = { name: text };
  try {
    if (text.trimStart().startsWith('{')) model = JSON.parse(text);
  } catch (error) {
    throw new Error(`--model is not valid JSON (${(error as Error).message})`);
  }
  return parseInput(settingsSchema.pick({ model: true }), { model }).model;
}

export async function rebuildCommand(options: RebuildOptions): Promise<void> {
  const { undo = false, wait, json } = options;
  const model = options.model === undefined ? undefined : parseModel(options.model);
  const result = await rebuildGame(new RemoteGame(createServiceCaller(options)), {
    undo,
    model,
    wait,
    onPhase: (doing) => json || console.error(`${doing}…`),
  });
  const sentences = [
    result.resumed && 'Carried on from an interrupted run.',
    undo && 'Brought back the ratings from before the last flip.',
    result.replayed !== undefined &&
      `Replayed ${count(result.replayed, 'outcome')} up to ${result.cutOff}, leaving out ${result.void} void.`,
    `Caught up with ${count(result.caughtUp, 'later outcome')}.`,
    `${options.game} is on generation ${result.generation}, rated by ${result.model}.`,
  ];
  console.log(json ? JSON.stringify(result) : sentences.filter(Boolean).join(' '));
}
