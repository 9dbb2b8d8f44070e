import { chmodSync, readdirSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { build } from 'rolldown';

const LIBRARY = join(import.meta.dirname, '..', '..', 'lib') + sep;
/** The one module of ours that is imported for what it does. */
const CONFIGURES_ZOD = join(LIBRARY, 'service', 'configure-zod.ts');
/** These have native parts, or must be the copy that dynalite uses. */
const INSTALLED = ['@duckdb/node-api', 'abstract-level', 'classic-level', 'memory-level'];

interface Program {
  entry: string;
  outFile: string;
  external?: string[];
  /** Without it, a stack trace keeps its names. */
  minify: boolean;
}

/**
 * Gives the files that went in. What is only imported dynamically goes into chunks, and stays out of the start.
 * esbuild cannot do that here: it follows `core/engine/index.ts` to every module behind it, and so builds every schema.
 */
async function bundleProgram(root: string, outDir: string, program: Program): Promise<string[]> {
  const { entry, outFile, external = [], minify } = program;
  const { output } = await build({
    cwd: root,
    input: entry,
    external,
    platform: 'node',
    // The SDK's ES modules can be tree-shaken; its CommonJS build cannot.
    resolve: { mainFields: ['module', 'main'] },
    // The embedded runtime runs the handlers too, on the oldest Node that the package supports.
    transform: { target: 'node20' },
    // Lets the entry share its code with the lazy chunks, so that a cold start reads one file.
    preserveEntrySignatures: 'allow-extension',
    treeshake: {
      // Building a schema looks like a side effect, which would keep modules that nothing uses.
      moduleSideEffects: (id) => (id.startsWith(LIBRARY) ? id === CONFIGURES_ZOD : undefined),
    },
    output: {
      dir: outDir,
      entryFileNames: outFile,
      chunkFileNames: '[name]-[hash].mjs',
      minify,
      comments: false,
    },
  });
  return output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
}

/** Bundles each `lambdas/NAME.ts`, with the AWS SDK that it was tested with, to `NAME/index.mjs`. */
export async function bundleLambdas(root: string, outDir: string): Promise<string[]> {
  const files = readdirSync(join(root, 'lambdas')).filter((file) => file.endsWith('.ts'));
  // One build each, since functions that are deployed apart cannot share chunks.
  const inputs = files.map((file) =>
    bundleProgram(root, join(outDir, basename(file, '.ts')), {
      entry: `lambdas/${file}`,
      outFile: 'index.mjs',
      minify: true,
    }),
  );
  return (await Promise.all(inputs)).flat();
}

/**
 * Loading the command line's hundreds of modules one by one takes longer than most commands do. A bundle also
 * spares a game that wants only the client from installing their libraries.
 */
export async function bundleCommand(root: string, outDir: string): Promise<string[]> {
  const outFile = 'levelmatch.js';
  const program = { entry: 'bin/levelmatch.ts', outFile, external: INSTALLED, minify: false };
  const inputs = await bundleProgram(root, outDir, program);
  chmodSync(join(outDir, outFile), 0o755);
  return inputs;
}
