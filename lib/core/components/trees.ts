import * as z from 'zod';
import { componentNameSchema } from './profile.ts';

const MAX_DEPTH = 8;
const MAX_NODES = 200;

export interface ComponentTree {
  name: string;
  operator?: 'and' | 'first' | undefined;
  children?: ComponentTree[] | undefined;
}

/** Unrolled and not recursive, so that no input can exhaust the stack. */
function treeSchema(depth: number): z.ZodType<ComponentTree, ComponentTree> {
  const child = depth > 1 ? treeSchema(depth - 1) : z.never(`must be at most ${MAX_DEPTH} levels deep`);
  return z.strictObject({
    name: componentNameSchema,
    operator: z.enum(['and', 'first']).optional(),
    children: z.array(child).optional(),
  });
}

function countNodes(trees: readonly ComponentTree[] = []): number {
  return trees.reduce((total, { children }) => total + 1 + countNodes(children), 0);
}

export const componentSettings = {
  componentTrees: z
    .array(treeSchema(MAX_DEPTH))
    .refine((trees) => countNodes(trees) <= MAX_NODES, `must have at most ${MAX_NODES} nodes in all`)
    .default([])
    .describe(
      'How gameplay components nest, as trees of `{name, operator?, children?}`, up to 8 deep and with 200 nodes in all. With none, each component is a tree of its own.',
    ),
  successRateDelta: z
    .number()
    .min(0.001)
    .max(1)
    .default(0.1)
    .describe('Two players are alike at a component if their success rates differ by less than this.'),
};
