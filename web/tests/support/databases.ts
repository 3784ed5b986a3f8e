import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

// `make test-web` builds it.
const stack = resolve(import.meta.dirname, "../../../bin/stack");

/** A private PostgreSQL and Redis, started when first needed. */
export class Databases {
  #process;
  #urls;

  /** The settings of a server with a new, empty database. */
  async create() {
    const { DATABASE_URL, REDIS_URL } = (this.#urls ??= await this.#start());
    const name = `web_${randomUUID().replaceAll("-", "")}`;
    await promisify(execFile)("psql", [DATABASE_URL, "--command", `CREATE DATABASE ${name}`]);
    return { DATABASE_URL: Object.assign(new URL(DATABASE_URL), { pathname: name }).href, REDIS_URL };
  }

  async stop() {
    if (this.#process?.kill()) await once(this.#process, "exit");
  }

  async #start() {
    // `cat` ends when this process does, and the servers with it.
    this.#process = spawn(stack, ["cat"], { stdio: ["pipe", "ignore", "pipe"] });
    const urls = {};
    for await (const line of createInterface(this.#process.stderr)) {
      const [, name, url] = /^(\w+_URL)=(.*)/.exec(line) ?? [];
      if (!name) throw new Error(line);
      urls[name] = url;
      if (urls.DATABASE_URL && urls.REDIS_URL) return urls;
    }
    throw new Error("PostgreSQL and Redis did not start");
  }
}
