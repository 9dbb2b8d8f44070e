import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Metafile } from 'esbuild';

/** These have native parts, or must be the copy that dynalite uses. */
const INSTALLED = ['@duckdb/node-api', 'abstract-level', 'classic-level', 'memory-level'];

/**
 * The command line, with a chunk for each command. Loading its hundreds of modules one by one takes longer than
 * most commands do. It also spares a game that wants only the client from installing their libraries.
 */
export async function bundleCommand(root: string, outdir: string): Promise<Metafile> {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ['bin/levelmatch.ts'],
    outdir,
    bundle: true,
    splitting: true,
    minifyWhitespace: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    external: INSTALLED,
    banner: { js: "const require=process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    metafile: true,
  });
  chmodSync(join(outdir, 'levelmatch.js'), 0o755);
  return metafile;
}
