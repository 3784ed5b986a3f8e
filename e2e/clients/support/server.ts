import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

const binary = process.env.PARLEY_TEST_BINARY ?? resolve(import.meta.dirname, "../../../parley");

/** The built binary on SQLite. None of the developer's own settings reach it. */
export class Server {
  private readonly env = {
    PARLEY_ADDR: "127.0.0.1:0",
    PARLEY_DATA_DIR: mkdtempSync(join(tmpdir(), "parley-clients-")),
    PARLEY_LOG_LEVEL: "error",
  };
  private child?: ChildProcess;

  constructor(private readonly settings: Record<string, string> = {}) {}

  get url() {
    return `http://${this.env.PARLEY_ADDR}/graphql`;
  }

  get socketUrl() {
    return `ws://${this.env.PARLEY_ADDR}/graphql`;
  }

  /** A second start keeps the address and the data of the first. */
  async start() {
    const env = { ...this.env, ...this.settings };
    const child = spawn(binary, ["serve"], { env, stdio: ["ignore", "pipe", "inherit"] });
    this.child = child;
    await once(child, "spawn");
    for await (const line of createInterface(child.stdout)) {
      const ready = /ready at http:\/\/(\S+)/.exec(line);
      if (ready) {
        this.env.PARLEY_ADDR = ready[1];
        return;
      }
    }
    throw new Error(`${binary} ended before it was ready`);
  }

  async stop() {
    if (this.child?.kill("SIGTERM")) await once(this.child, "exit");
  }

  /** Runs a stopped server on another port for the length of some work. */
  async runElsewhere(work: () => Promise<void>) {
    const address = this.env.PARLEY_ADDR;
    this.env.PARLEY_ADDR = "127.0.0.1:0";
    await this.start();
    await work();
    await this.stop();
    this.env.PARLEY_ADDR = address;
  }

  async close() {
    await this.stop();
    rmSync(this.env.PARLEY_DATA_DIR, { recursive: true });
  }

  /** The Authorization header of a user with this subject and name. */
  authorize(name: string) {
    const token = execFileSync(binary, ["token", "--user", name, "--name", name], { env: this.env, encoding: "utf8" });
    return { Authorization: `Bearer ${token.trim()}` };
  }
}
