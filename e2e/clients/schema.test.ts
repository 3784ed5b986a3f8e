import { readFileSync } from "node:fs";
import {
  buildClientSchema,
  buildSchema,
  findBreakingChanges,
  getIntrospectionQuery,
  GraphQLSchema,
  lexicographicSortSchema,
  printSchema,
} from "graphql";
import { expect } from "vitest";
import { test } from "./support/fixtures";

const read = (path: string) => buildSchema(readFileSync(new URL(path, import.meta.url), "utf8"));
const released = read("released.graphqls");
const current = read("../../schema.graphqls");

test("the schema breaks no client of the released one", () => {
  expect(findBreakingChanges(released, current)).toEqual([]);
});

test("introspection gives the types of schema.graphqls", async ({ server }) => {
  const response = await fetch(`${server.url}?${new URLSearchParams({ query: getIntrospectionQuery() })}`);
  const served = buildClientSchema((await response.json()).data);
  expect(printTypes(served)).toBe(printTypes(current));
});

function printTypes(schema: GraphQLSchema) {
  return printSchema(lexicographicSortSchema(new GraphQLSchema({ ...schema.toConfig(), directives: [] })));
}
