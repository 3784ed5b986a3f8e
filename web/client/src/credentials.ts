export type TokenSource = (last: { refused: boolean }) => string | undefined | Promise<string | undefined>;

/** The token that the socket and the requests share. */
export class Credentials {
  readonly #source: TokenSource | undefined;
  #token: Promise<string | undefined> | undefined;
  #isRefused = false;
  #refusedToken: string | undefined;

  constructor(source: TokenSource | undefined) {
    this.#source = source;
  }

  /** The last token, unless it was refused. */
  current(): Promise<string | undefined> {
    return this.#token ?? this.ask();
  }

  ask(): Promise<string | undefined> {
    const asking = (async () => this.#source?.({ refused: this.#isRefused }))();
    asking.then(
      () => (this.#isRefused = false),
      () => (this.#token = undefined),
    );
    return (this.#token = asking);
  }

  /** Reports whether this token was refused before, which means that the application has no better one. */
  refuse(token: string | undefined): boolean {
    const isRepeated = token === this.#refusedToken;
    this.#refusedToken = token;
    this.#isRefused = true;
    this.#token = undefined;
    return isRepeated;
  }
}

export function authorization(token: string | undefined): Record<string, string> {
  return token ? { Authorization: `Bearer ${token}` } : {};
}
