import { parseInput } from '../core/input.ts';
import { type Settings, settingsSchema } from '../core/settings.ts';
import { rebuildGame } from '../operator/rebuild-game.ts';
import { RemoteGame } from '../operator/remote-game.ts';
import { createServiceCaller, type ServiceOptions } from '../operator/service-caller.ts';
import { describeRebuild } from '../operator/wording.ts';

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

  console.log(json ? JSON.stringify(result) : describeRebuild(options.game, result));
}
