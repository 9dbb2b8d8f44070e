import { join } from 'node:path';
import { build } from 'esbuild';

/** One of the client's entry points as one file, for a page that has no bundler. */
export async function bundleClient(root: string, outfile: string, entry = 'index.ts'): Promise<void> {
  await build({
    entryPoints: [join(root, 'lib', 'client', entry)],
    outfile,
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
  });
}
