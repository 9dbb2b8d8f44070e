// The tables of docs/reference/settings.md, from the schemas and the presets. A test keeps the page current.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { accessSettings } from '../lib/core/access-settings.ts';
import { componentSettings } from '../lib/core/components/trees.ts';
import { matchSettings } from '../lib/core/matching/settings.ts';
import { PRESET_NAMES } from '../lib/core/presets.ts';
import { modelSettingsSchema } from '../lib/core/rating/models.ts';
import { selectionSettings } from '../lib/core/selection/settings.ts';
import { resolveSettings, settingsSchema } from '../lib/core/settings.ts';
import { waveSettings } from '../lib/core/waves/settings.ts';

type Schema = z.core.JSONSchema.JSONSchema;

/** The page on rating models explains each term, so they get one row here. */
const EXPLAINED_ELSEWHERE = ['model.terms'];
/** A bound this large only keeps out nonsense, and would not help a reader. */
const HUGE = 1e9;
const MAX_DEFAULT_LENGTH = 100;

const DEFAULTS: Record<string, unknown> = resolveSettings({});

const code = (value: unknown): string =>
  `\`${typeof value === 'string' ? value : JSON.stringify(value).replaceAll(',', ', ')}\``;

function table(heads: string[], rows: string[][]): string {
  return [heads, heads.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
}

function range(least: number | undefined, most = HUGE): string {
  if (least === undefined || least <= -HUGE) return most < HUGE ? `up to ${most}` : '';
  return most < HUGE ? `${least} to ${most}` : `${least} or more`;
}

function allowedBy(schema: Schema): string {
  if (schema.anyOf) return schema.anyOf.map(allowedBy).filter(Boolean).join(', or ');
  if (schema.enum) return schema.enum.map(code).join(', ');
  if (schema.$ref?.endsWith('Curve')) return '0 to 1, or a [curve](selection.md#curves)';
  if (schema.type === 'null') return code(null);
  if (schema.type === 'boolean') return [true, false].map(code).join(', ');
  if (schema.type === 'string') return 'text';
  if (schema.type === 'array')
    return `a list of ${range(schema.minItems, schema.maxItems)}`.replace(/ of $/, '');
  if (schema.exclusiveMinimum === undefined) return range(schema.minimum, schema.maximum);
  return [`over ${schema.exclusiveMinimum}`, range(undefined, schema.maximum)].filter(Boolean).join(', ');
}

/** The settings inside a setting, and what stands between its name and theirs. */
function partsOf(schema: Schema): [string, Record<string, Schema>] {
  const { anyOf, items, additionalProperties, properties = {} } = schema;
  if (anyOf?.[0]) return partsOf(anyOf[0]);
  if (items) return ['[].', partsOf(items as Schema)[1]];
  if (additionalProperties) return ['.NAME.', partsOf(additionalProperties as Schema)[1]];
  return ['.', properties as Record<string, Schema>];
}

function rowsOf(path: string, schema: Schema, value = schema.default): string[][] {
  if (!schema.description) throw new Error(`The setting ${path} needs a .describe()`);
  const [joint, parts] = partsOf(schema);
  const isSplit =
    !EXPLAINED_ELSEWHERE.includes(path) && Object.values(parts).some((part) => part.description);
  const inner = isSplit
    ? Object.entries(parts).flatMap(([name, part]) => rowsOf(path + joint + name, part))
    : [];
  const isShown =
    value !== undefined && !(isSplit && joint === '.' && value) && code(value).length <= MAX_DEFAULT_LENGTH;
  const allowed = isSplit && joint === '.' ? '' : allowedBy(schema);
  return [[code(path), isShown ? code(value) : '', allowed, schema.description], ...inner];
}

function propertiesOf(schema: z.ZodType): Record<string, Schema> {
  return partsOf(z.toJSONSchema(schema, { io: 'input' }))[1];
}

function settingsTable(rows: string[][]): string {
  return table(['Setting', 'Default', 'Allowed', 'Meaning'], rows);
}

function presetsTable(): string {
  const presets: Record<string, unknown>[] = PRESET_NAMES.map((preset) => resolveSettings({ preset }));
  const differing = Object.keys(DEFAULTS).filter(
    (name) => name !== 'preset' && presets.some((preset) => !isDeepStrictEqual(preset[name], DEFAULTS[name])),
  );
  return table(
    ['Setting', ...PRESET_NAMES.map(code)],
    differing.map((name) => [code(name), ...presets.map((preset) => code(preset[name]))]),
  );
}

function makeTables(): Record<string, string> {
  const unlisted = new Map(Object.entries(propertiesOf(settingsSchema)));
  const take = (names: string[]): string =>
    settingsTable(
      names.flatMap((name) => {
        const schema = unlisted.get(name);
        unlisted.delete(name);
        return schema ? rowsOf(name, schema, name === 'model' ? undefined : DEFAULTS[name]) : [];
      }),
    );
  const models = modelSettingsSchema.options.map((model) => {
    const { name, ...parts } = propertiesOf(model);
    return [
      name?.const,
      settingsTable(Object.entries(parts).flatMap(([key, part]) => rowsOf(`model.${key}`, part))),
    ];
  });
  unlisted.delete('preset');
  return {
    presets: presetsTable(),
    pools: take(['pools']),
    experiment: take(['experiment']),
    selection: take(Object.keys(selectionSettings)),
    access: take(Object.keys(accessSettings)),
    waves: take(Object.keys(waveSettings)),
    matching: take(Object.keys(matchSettings)),
    components: take(Object.keys(componentSettings)),
    // Last, so that no setting is left off the page.
    ratings: take([...unlisted.keys()]),
    ...Object.fromEntries(models),
  };
}

/** Writes each table under its marker, `<!-- generated: NAME -->`, in place of the one that is there. */
export function fillTables(page: string): string {
  return Object.entries(makeTables()).reduce((text, [name, rows]) => {
    const marked = new RegExp(`(<!-- generated: ${name} -->\n\n)(\\|.*\n)*`);
    if (!marked.test(text)) throw new Error(`The page has no marker for the table ${name}`);
    return text.replace(marked, (_, marker) => marker + rows);
  }, page);
}
