import { count } from '../../analysis/count.ts';
import type { Progress } from '../../service/migration/migration.ts';
import { connect, type Options, print } from './output.ts';

export async function migrate(options: Options & { restart?: boolean }): Promise<void> {
  const service = connect(options);
  let progress = await service.post<Progress>('/v1/migration', { restart: options.restart });
  while (!progress.done) {
    if (!options.json) console.error(`${count(progress.items, 'item')}…`);
    progress = await service.post<Progress>('/v1/migration', {});
  }
  print(options, progress, 'The table is up to date.');
}
