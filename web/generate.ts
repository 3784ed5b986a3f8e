// Turns the demo's .graphql files into typed documents, and fails on any that the schema rejects.
import { codegen } from "@graphql-codegen/core";
import * as typedDocuments from "@graphql-codegen/typed-document-node";
import * as operations from "@graphql-codegen/typescript-operations";
import { parse } from "graphql";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

const filename = "src/demo/gql/index.ts";
const read = (path: string) => parse(readFileSync(path, "utf8"));

const documents = readdirSync("src/demo", { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".graphql"))
  .map((name) => ({ location: name, document: read(`src/demo/${name}`) }));

const source = await codegen({
  filename,
  schema: read("../schema.graphqls"),
  documents,
  config: {
    scalars: { ID: "string", DateTime: "string" },
    nonOptionalTypename: true,
    skipTypeNameForRoot: true,
    useTypeImports: true,
  },
  plugins: [{ operations: {} }, { typedDocuments: {} }],
  pluginMap: { operations, typedDocuments },
});
mkdirSync(dirname(filename), { recursive: true });
writeFileSync(filename, source);
