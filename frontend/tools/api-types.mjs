/**
 * Reads the API's OpenAPI schema on standard input, and writes its types to js/api/schema.d.ts.
 * With --check it writes nothing, and fails if that file is stale.
 */

import { readFileSync, writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import openapiTS, { astToString } from "openapi-typescript";

const FILE = new URL("../js/api/schema.d.ts", import.meta.url);
const HEADER = "// Generated from the API's OpenAPI schema by `make types`. Do not edit.\n";

const api = await json(process.stdin);
const { schemas } = api.components;

/** A schema with one property for each route that has a JSON message, which `messageOf` finds in its operation. */
function byRoute(messageOf) {
  const entries = Object.entries(api.paths).flatMap(([path, operations]) => {
    const schema = messageOf(operations.post ?? operations.get)?.content?.["application/json"]?.schema;
    return schema ? [[path.replace("/api/v1/", ""), schema]] : [];
  });
  return { type: "object", properties: Object.fromEntries(entries), required: entries.map(([route]) => route) };
}

/** The generator takes a field with a default to be always present. That is true of replies, but not of requests. */
function dropDefaults(schema) {
  for (const property of Object.values(schema.properties ?? {})) delete property.default;
  for (const [, name] of JSON.stringify(schema).matchAll(/#\/components\/schemas\/([^"]+)/g))
    dropDefaults(schemas[name]);
}

// These two tables stand in for the generator's own account of the routes, which is many times as long.
schemas.RequestByRoute = byRoute((operation) => operation.requestBody);
schemas.ReplyByRoute = byRoute((operation) => operation.responses[200]);
dropDefaults(schemas.RequestByRoute);
const types = await openapiTS({ ...api, paths: {} }, { emptyObjectsUnknown: true });
const text = HEADER + astToString(types, { formatOptions: { removeComments: true } });

if (!process.argv.includes("--check")) writeFileSync(FILE, text);
else if (readFileSync(FILE, "utf8") !== text) {
  console.error("frontend/js/api/schema.d.ts no longer matches the API. Run: make types");
  process.exitCode = 1;
}
