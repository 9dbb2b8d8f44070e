import { readdirSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { build } from 'rolldown';

const LIBRARY = join(import.meta.dirname, '..', '..', 'lib') + sep;
/** The one module of ours that is imported for what it does. */
const CONFIGURES_ZOD = join(LIBRARY, 'service', 'configure-zod.ts');

/**
 * Bundles each `lambdas/NAME.ts`, with the AWS SDK that it was tested with, to `NAME/index.mjs`.
 *
 * What is only imported dynamically stays out of the cold start. esbuild cannot do that here: it follows
 * `core/engine/index.ts` to every module behind it, and so would build every schema.
 */
export async function bundleLambdas(root: string, outDir: string): Promise<void> {
  const files = readdirSync(join(root, 'lambdas')).filter((file) => file.endsWith('.ts'));
  // One build each, since functions that are deployed apart cannot share chunks.
  await Promise.all(
    files.map((file) =>
      build({
        cwd: root,
        input: { index: `lambdas/${file}` },
        platform: 'node',
        // The SDK's ES modules can be tree-shaken; its CommonJS build cannot.
        resolve: { mainFields: ['module', 'main'] },
        // The embedded runtime runs these same files on the oldest Node that the package supports.
        transform: { target: 'node20' },
        // Lets the entry share its code with the lazy chunks, so that a cold start reads one file.
        preserveEntrySignatures: 'allow-extension',
        treeshake: {
          // Building a schema looks like a side effect, which would keep modules that nothing uses.
          moduleSideEffects: (id) => (id.startsWith(LIBRARY) ? id === CONFIGURES_ZOD : undefined),
        },
        output: {
          dir: join(outDir, basename(file, '.ts')),
          entryFileNames: '[name].mjs',
          chunkFileNames: '[name]-[hash].mjs',
          minify: true,
        },
      }),
    ),
  );
}
