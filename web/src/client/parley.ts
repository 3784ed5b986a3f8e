// Subscriptions to Parley that resume where they stopped. Copy this file into your app: it needs only graphql-ws.
//
// A subscription resumes if it passes a variable named `after` to its field and selects `cursor`:
//
//   subscription ($roomId: ID!, $after: String) { roomEvents(roomId: $roomId, after: $after) { cursor … } }
import { CloseCode, createClient } from "graphql-ws";
import type { Client, ClientOptions, FormattedExecutionResult, SubscribePayload } from "graphql-ws";

export interface ParleyOptions extends Pick<ClientOptions, "url" | "lazy" | "webSocketImpl"> {
  /** Called before every connection. `refused` says that the last token was turned down or expired. */
  token?: (last: { refused: boolean }) => string | undefined | Promise<string | undefined>;
  /** The missed events are gone and the subscription has ended. Read the page again, and subscribe from there. */
  onCursorExpired?: (subscription: SubscribePayload) => void;
  onStatus?: (status: Status) => void;
  /** How often to ping, and how long the server may take to answer. The default is 10 seconds. */
  heartbeatMs?: number;
}

export type Status = "connected" | "reconnecting";

export interface Observer<Result> {
  next(result: Result): void;
  error(error: SubscriptionError): void;
  complete(): void;
}

export interface ParleyClient {
  /** Delivers each event once and in order, until the returned function is called. */
  subscribe<Result = FormattedExecutionResult>(subscription: SubscribePayload, observer: Observer<Result>): () => void;
  dispose(): void;
}

/** Ends a subscription for good. `code` is the server's error code, if it gave one. */
export class SubscriptionError extends Error {
  readonly code: string | undefined;

  /** graphql-ws fails with a list of GraphQL errors, a close event or an Error. */
  constructor(cause: unknown) {
    const first = (Array.isArray(cause) ? cause[0] : cause) as Failure;
    super(first.message || first.reason || "The connection was closed.", { cause });
    this.code = first.extensions?.code;
  }
}

interface Failure {
  message?: string;
  reason?: string;
  extensions?: { code?: string };
}

export function createParleyClient(options: ParleyOptions): ParleyClient {
  const socket = connect(options);
  return {
    subscribe: (subscription, observer) => resume(socket, subscription, observer, options),
    // dispose waits for a connection attempt under way, and rejects if that fails.
    dispose: () => void Promise.resolve(socket.dispose()).catch(() => undefined),
  };
}

function connect({ url, lazy, webSocketImpl, token, onStatus, heartbeatMs = 10_000 }: ParleyOptions): Client {
  let refused = false;
  const socket = createClient({
    url,
    lazy,
    webSocketImpl: webSocketImpl && withErrorListener(webSocketImpl as typeof WebSocket),
    keepAlive: heartbeatMs,
    retryAttempts: Infinity,
    shouldRetry: () => true,
    retryWait: (attempt) => {
      onStatus?.("reconnecting");
      return new Promise((resolve) => setTimeout(resolve, backoffMs(attempt)));
    },
    connectionParams: async () => {
      try {
        const jwt = await token?.({ refused });
        refused = false;
        return jwt ? { Authorization: `Bearer ${jwt}` } : {};
      } catch {
        socket.terminate(); // The sign-in service may be down too: try again later.
      }
    },
    on: {
      connected: () => onStatus?.("connected"),
      closed: (event) => (refused ||= (event as { code: CloseCode }).code === CloseCode.Forbidden),
    },
  });
  dropWhenSilent(socket, heartbeatMs, lazy === false);
  return socket;
}

/** Node's `ws` ends the process on an error that nobody hears, as when a connection attempt is given up. */
function withErrorListener(Base: typeof WebSocket) {
  return class extends Base {
    constructor(url: string, protocol: string) {
      super(url, protocol);
      this.addEventListener("error", () => undefined);
    }
  };
}

/** A socket whose network has gone can look open for many minutes. */
function dropWhenSilent(socket: Client, limitMs: number, alreadyConnecting: boolean) {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const stopWaiting = () => {
    clearTimeout(timer);
    timer = undefined;
  };
  const awaitAnswer = () => {
    clearTimeout(timer);
    timer = setTimeout(() => socket.terminate(), limitMs);
  };
  if (alreadyConnecting) awaitAnswer();
  socket.on("connecting", awaitAnswer);
  socket.on("connected", stopWaiting);
  socket.on("ping", (received) => received || awaitAnswer());
  socket.on("pong", (received) => received && stopWaiting());
  // The answer may be queued behind events. They buy time but do not end the wait, as no ping follows until it comes.
  socket.on("message", () => timer && awaitAnswer());
  socket.on("closed", stopWaiting);
}

function resume<Result>(
  socket: Client,
  original: SubscribePayload,
  observer: Observer<Result>,
  { onCursorExpired }: ParleyOptions,
): () => void {
  // graphql-ws sends this same object after every reconnect, so changing it moves the starting point.
  const variables = { ...original.variables };
  let lastCursor = "";
  let failures = 0;
  let stop = start();

  function start() {
    return socket.subscribe({ ...original, variables }, { next, error, complete: () => observer.complete() });
  }

  function next(result: FormattedExecutionResult<Record<string, unknown>, unknown>) {
    const cursor = cursorOf(result.data);
    if (cursor) {
      if (cursor <= lastCursor) return; // A socket given up for dead may still deliver.
      variables.after = lastCursor = cursor;
    }
    failures = 0;
    observer.next(result as Result);
  }

  function error(cause: unknown) {
    const failure = new SubscriptionError(cause);
    if (failure.code === "UNAVAILABLE" || failure.code === "RATE_LIMITED") {
      const timer = setTimeout(() => (stop = start()), backoffMs(failures++));
      stop = () => clearTimeout(timer);
      return;
    }
    observer.error(failure);
    if (failure.code === "CURSOR_EXPIRED") onCursorExpired?.(original);
  }

  return () => stop();
}

function cursorOf(data: Record<string, unknown> | null | undefined): string | undefined {
  const [event] = Object.values(data ?? {}) as ({ cursor?: string } | null)[];
  return event?.cursor;
}

/** Up to 10 seconds. The jitter keeps a restarted server's clients from all returning at once. */
function backoffMs(attempt: number): number {
  return Math.min(10_000, 500 * 2 ** attempt) * (0.25 + 0.75 * Math.random());
}
