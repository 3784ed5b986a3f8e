// The Date header has whole seconds, and an answer takes time to arrive.
const toleranceMs = 3000;

/** The server's time, which a device's own clock may miss by minutes. */
export class ServerClock {
  #offsetMs = 0;

  now(): number {
    return Date.now() + this.#offsetMs;
  }

  /** Takes a time that the server gave in an answer, so one that has just passed. */
  observe(time: string | null): void {
    const aheadMs = Date.parse(time ?? "") - this.now();
    if (aheadMs > 0 || aheadMs < -toleranceMs) this.#offsetMs += aheadMs;
  }
}
