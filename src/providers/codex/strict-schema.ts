import type { JsonSchema } from '../contracts/dispatch.ts';

/** Rewrites a schema for OpenAI's strict mode, in which every key is required, so an optional one takes null. */
export function toStrictSchema(schema: JsonSchema): JsonSchema {
  const { items, properties, required = [] } = schema;
  if (items) return { ...schema, items: toStrictSchema(items) };
  if (!properties) return schema;
  const entries = Object.entries(properties).map(([key, value]) => [
    key,
    { ...toStrictSchema(value), ...(!required.includes(key) && { type: [value.type, 'null'].flat() }) },
  ]);
  const keys = Object.keys(properties);
  return { ...schema, properties: Object.fromEntries(entries), required: keys, additionalProperties: false };
}
