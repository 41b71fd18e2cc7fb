import * as z from 'zod';
import type { RequestName, Requests } from '#preload/bridge.ts';

interface Route<Payload, Value> {
  schema: z.ZodType<Payload>;
  run: (payload: Payload) => Value | Promise<Value>;
}

type PayloadOf<Name extends RequestName> = Parameters<Requests[Name]>[0];

/** The routes of the requests whose names start with one of the prefixes, none missing. */
export type Routes<Prefix extends string = string> = {
  [Name in RequestName as Name extends `${Prefix}.${string}` ? Name : never]: Route<
    PayloadOf<Name>,
    ReturnType<Requests[Name]>
  >;
};

export function route<Shape extends z.ZodRawShape, Value>(
  shape: Shape,
  run: (payload: z.output<z.ZodObject<Shape>>) => Value | Promise<Value>,
): Route<z.output<z.ZodObject<Shape>>, Value> {
  return { schema: z.strictObject(shape), run };
}

/** For a request with no payload. */
export function plainRoute<Value>(run: () => Value | Promise<Value>): Route<undefined, Value> {
  return { schema: z.undefined(), run };
}

export function dispatch(routes: Routes, name: unknown, payload: unknown): unknown {
  if (typeof name !== 'string' || !Object.hasOwn(routes, name)) throw new Error('There is no such request.');
  const { schema, run } = routes[name as RequestName] as Route<unknown, unknown>;
  const parsed = schema.safeParse(payload);
  if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
  return run(parsed.data);
}

export const id = z.string().max(64);
export const mode = z.enum(['general', 'build', 'plan']);
