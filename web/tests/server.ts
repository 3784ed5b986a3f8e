import { spawn } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

const binary = process.env.PARLEY_TEST_BINARY ?? resolve(import.meta.dirname, "../../parley");
const secret = "a-secret-for-tests-and-for-nothing-else";

/** A JWT for a user, known by their name. */
export function token(name, claims = {}) {
  const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");
  const exp = Math.floor(Date.now() / 1000) + 3600;
  const signed = `${encode({ alg: "HS256", typ: "JWT" })}.${encode({ sub: name, name, exp, ...claims })}`;
  return `${signed}.${createHmac("sha256", secret).update(signed).digest("base64url")}`;
}

/** The real binary, on SQLite in a folder of its own. */
export class Server {
  url = "";
  #folder = mkdtempSync(join(tmpdir(), "parley-web-"));
  #flags;
  #process;

  constructor(flags) {
    this.#flags = flags;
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
    if (this.#process.kill(signal)) await once(this.#process, "exit");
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

  /** Runs another command of the binary on the same database. */
  async run(...args) {
    const [code] = await once(this.#spawn(args), "exit");
    if (code !== 0) throw new Error(`parley ${args.join(" ")} ended with ${code}`);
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

  /** Calls a mutation, and returns the ID of the payload's `object`. */
  async write(jwt, mutation, object, input) {
    const type = `${mutation[0].toUpperCase()}${mutation.slice(1)}Input`;
    const query = `mutation ($input: ${type}!) { ${mutation}(input: $input) { ${object} { id } } }`;
    return (await this.ask(jwt, query, { input }))[mutation][object].id;
  }

  createRoom(jwt, title = "Test room") {
    return this.write(jwt, "createRoom", "room", { title });
  }

  /** Adds comments to a room, one after another. */
  async say(roomId, ...bodies) {
    for (const body of bodies) await this.write(token("Bot"), "addComment", "comment", { roomId, body });
  }

  async sampleToken(name) {
    const users = await (await fetch(`${this.url}/demo/users`)).json();
    return users.find((user) => user.name === name).token;
  }

  #spawn(args, settings = {}) {
    const env = {
      PARLEY_DATA_DIR: this.#folder,
      PARLEY_JWT_SECRET: secret,
      PARLEY_WRITES_PER_MINUTE: "0",
      PARLEY_LOG_LEVEL: "warn",
      ...settings,
    };
    return spawn(binary, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  }
}
