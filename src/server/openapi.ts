import * as z from 'zod/mini';
import { packageVersion } from '../system/package.ts';
import { type RefusalCode, STATUS } from './refusal.ts';
import type { Route } from './route.ts';

export const refusalSchema = z.object({
  version: z.literal(1),
  error: z.object({ code: z.enum(Object.keys(STATUS) as RefusalCode[]), message: z.string() }),
});

function jsonSchema(schema: z.ZodMiniType): z.core.JSONSchema.BaseSchema {
  return { ...z.toJSONSchema(schema, { io: 'input' }), $schema: undefined };
}

function jsonContent(schema: z.ZodMiniType): object {
  return { 'application/json': { schema: jsonSchema(schema) } };
}

function operation({ path, name, summary, query, body, replies, refusals = [] }: Route): object {
  const isGuarded = path.startsWith('/v1/');
  const codes: RefusalCode[] = isGuarded ? ['unauthorised', ...refusals] : refusals;
  const queried = Object.entries((query && jsonSchema(query).properties) ?? {});
  return {
    operationId: name,
    summary,
    security: isGuarded ? [{ token: [] }] : [],
    parameters: [
      ...(path.includes(':id') ? [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }] : []),
      ...queried.map(([key, schema]) => ({ name: key, in: 'query', schema })),
    ],
    requestBody: body && {
      required: true,
      content: Array.isArray(body)
        ? Object.fromEntries(body.map((type) => [type, { schema: { type: 'string', format: 'binary' } }]))
        : jsonContent(body),
    },
    responses: {
      ...Object.fromEntries(
        Object.entries(replies).map(([status, { description, schema }]) => [
          status,
          { description, content: schema && jsonContent(schema) },
        ]),
      ),
      ...Object.fromEntries(codes.map((code) => [STATUS[code], { $ref: '#/components/responses/Refusal' }])),
    },
  };
}

export function describeApi(routes: readonly Route[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) (paths[route.path.replace(':id', '{id}')] ??= {})[route.method] = operation(route);
  return {
    openapi: '3.1.0',
    info: {
      title: 'Taintline',
      version: packageVersion(),
      description: 'Scans Agent Skills, guards tool calls and checks commands.',
    },
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: { Refusal: { description: 'The request was not served.', content: jsonContent(refusalSchema) } },
    },
  };
}
