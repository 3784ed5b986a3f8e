import { spawn } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

const binary = process.env.PARLEY_TEST_BINARY ?? resolve(import.meta.dirname, "../../../parley");
const secret = "a-secret-for-tests-and-for-nothing-else";

/** A JWT for a user, known by their name. */
export function token(name, claims = {}) {
  const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");
  const exp = Math.floor(Date.now() / 1000) + 3600;
  const signed = `${encode({ alg: "HS256", typ: "JWT" })}.${encode({ sub: name, name, exp, ...claims })}`;
  return `${signed}.${createHmac("sha256", secret).update(signed).digest("base64url")}`;
}

export const admin = token("Root", { role: "admin" });

/** The real binary: on SQLite in a folder of its own, unless its settings name PostgreSQL. */
export class Server {
  url = "";
  #folder = mkdtempSync(join(tmpdir(), "parley-web-"));
  #flags;
  #settings;
  #process;

  constructor(flags, settings = {}) {
    this.#flags = flags;
    this.#settings = settings;
  }

  async start(address = "127.0.0.1:0") {
    this.#process = this.#spawn(["serve", ...this.#flags], { PARLEY_ADDR: address });
    for await (const line of createInterface(this.#process.stdout)) {
      this.url = /ready at (http:\/\/[\d.:]+)/.exec(line)?.[1];
      if (this.url) return;
    }
    throw new Error("the server ended before it was ready");
  }

  async stop(signal = "SIGKILL") {
    if (this.#process?.kill(signal)) await once(this.#process, "exit");
  }

  signal(name) {
    this.#process.kill(name);
  }

  /** Restarts the server. In between it runs on another port, where no client hears of what `meanwhile` does. */
  async restart(meanwhile, signal = "SIGTERM") {
    const { host } = new URL(this.url);
    await this.stop(signal);
    await this.start();
    await meanwhile();
    await this.stop();
    await this.start(host);
  }

  /** Runs another command of the binary on the same database, and returns what it prints. */
  async run(...args) {
    const command = this.#spawn(args);
    const [output, [code]] = await Promise.all([text(command.stdout), once(command, "exit")]);
    if (code !== 0) throw new Error(`parley ${args.join(" ")} ended with ${code}`);
    return output.trim();
  }

  async import(records) {
    const file = join(this.#folder, "records.jsonl");
    writeFileSync(file, records.map((record) => JSON.stringify(record)).join("\n"));
    await this.run("import", file);
  }

  async remove() {
    await this.stop();
    rmSync(this.#folder, { recursive: true });
  }

  async ask(jwt, query, variables = {}) {
    const response = await fetch(`${this.url}/graphql`, {
      method: "POST",
      headers: { "Content-Type": "application/json", Authorization: `Bearer ${jwt}` },
      body: JSON.stringify({ query, variables }),
    });
    const { data, errors } = await response.json();
    if (errors) throw new Error(JSON.stringify(errors));
    return data;
  }

  async mutate(jwt, mutation, input, fields = "__typename") {
    const type = `${mutation[0].toUpperCase()}${mutation.slice(1)}Input`;
    return (await this.ask(jwt, `mutation ($input: ${type}!) { ${mutation}(input: $input) { ${fields} } }`, { input }))[
      mutation
    ];
  }

  /** Calls a mutation, and returns the ID of the payload's `object`. */
  async write(jwt, mutation, object, input) {
    return (await this.mutate(jwt, mutation, input, `${object} { id }`))[object].id;
  }

  async userId(jwt) {
    return (await this.ask(jwt, "{ viewer { user { id } } }")).viewer.user.id;
  }

  createRoom(jwt = token("Ann"), title = "Test room") {
    return this.write(jwt, "createRoom", "room", { title });
  }

  createPost(jwt = token("Ann"), body = "A post") {
    return this.write(jwt, "createPost", "post", { body });
  }

  reply(input, jwt = token("Bot")) {
    return this.write(jwt, "addReply", "reply", input);
  }

  updatePlace(placeId, settings) {
    return this.mutate(admin, "updatePlace", { placeId, ...settings });
  }

  /** Calls a mutation once for each input, in order but in few requests, and returns the IDs. */
  async writeAll(jwt, mutation, object, inputs) {
    const type = `${mutation[0].toUpperCase()}${mutation.slice(1)}Input`;
    const ids = [];
    for (let from = 0; from < inputs.length; from += 40) {
      const some = inputs.slice(from, from + 40).map((input, i) => [`m${i}`, input]);
      const fields = some.map(([name]) => `${name}: ${mutation}(input: $${name}) { ${object} { id } }`);
      const query = `mutation (${some.map(([name]) => `$${name}: ${type}!`)}) { ${fields} }`;
      ids.push(...Object.values(await this.ask(jwt, query, Object.fromEntries(some))).map((each) => each[object].id));
    }
    return ids;
  }

  /** Adds comments to a room, one after another. */
  say(roomId, ...bodies) {
    return this.writeAll(
      token("Bot"),
      "addComment",
      "comment",
      bodies.map((body) => ({ roomId, body })),
    );
  }

  #spawn(args, settings = {}) {
    const env = {
      PARLEY_DATA_DIR: this.#folder,
      PARLEY_JWT_SECRET: secret,
      PARLEY_WRITES_PER_MINUTE: "0",
      PARLEY_LOG_LEVEL: "error",
      ...this.#settings,
      ...settings,
    };
    return spawn(binary, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  }
}
