import { resolve } from 'node:path';
import { noteAddress } from '../local/address.ts';
import { startRuntime } from '../local/runtime.ts';
import { stopRequested } from '../local/signals.ts';

/** Runs the service until it is interrupted. */
export async function serve(options: {
  port: number;
  data: string;
  worstCase?: number;
  json?: boolean;
}): Promise<void> {
  const data = resolve(options.data);
  const { url, adminKey, stop } = await startRuntime({
    port: options.port,
    data,
    worstCase: options.worstCase,
  });
  const interrupted = stopRequested();
  const forgetAddress = await noteAddress(data, url);
  console.log(
    options.json
      ? JSON.stringify({ url, adminKey })
      : `levelmatch is serving on ${url}\nConsole: ${url}/console\nAdmin key: ${adminKey}\nData folder: ${data}\nPress Ctrl+C to stop.`,
  );
  await interrupted;
  await forgetAddress();
  await stop();
}
