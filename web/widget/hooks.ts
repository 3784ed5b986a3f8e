import { ParleyError, type Readable } from "parley-client";
import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type en from "./languages/en.json";
import { session } from "./session";
import type { Translator } from "./translate";

export type TextName = keyof typeof en | "count";
export type Translate = Translator<TextName>;

export const TextsContext = createContext<Translate>(undefined as never);

export const useTexts = () => useContext(TextsContext);

export function useStore<State>(store: Readable<State>): State;
export function useStore<State>(store: Readable<State> | undefined): State | undefined;
export function useStore<State>(store: Readable<State> | undefined): State | undefined {
  const [, show] = useState(store?.state);
  useLayoutEffect(() => store?.subscribe((state) => show(() => state)), [store]);
  return store?.state;
}

export const useSession = () => useStore(session);

/** A list's state, which stays that of the last list while the next one loads. */
export function useLoaded<State extends { status: string }>(list: Readable<State> | undefined): State | undefined {
  const state = useStore(list);
  const [loaded, setLoaded] = useState<State>();
  const isLoading = state?.status === "loading";
  if (!isLoading && state !== loaded) setLoaded(state);
  return isLoading ? loaded : state;
}

/** A text that outlives its component, a reload and signing in. */
export function useDraft(name: string): [string | undefined, (text?: string) => void] {
  const { drafts } = useSession().client;
  const [, show] = useState(drafts.state[name]);
  useLayoutEffect(() => drafts.subscribe((all) => show(all[name])), [drafts, name]);
  return [drafts.state[name], (text) => session.state.client.drafts.write(name, text)];
}

const byCode: Partial<Record<string, TextName>> = {
  UNAVAILABLE: "unreachable",
  UNAUTHENTICATED: "signInFailed",
  FORBIDDEN: "notAllowed",
  NOT_FOUND: "gone",
  RATE_LIMITED: "tooFast",
  BAD_USER_INPUT: "badInput",
};
const byField: Partial<Record<string, TextName>> = {
  name: "badName",
  email: "badEmail",
  code: "badCode",
  proof: "failed",
  postUrl: "closed",
  postKey: "closed",
};

const byReason: Partial<Record<string, TextName>> = { LOCKED: "closed", BANNED: "banned", NOT_MEMBER: "membersOnly" };

/** An error's own message is for developers, so readers are told by its code. */
export function explain(t: Translate, cause: unknown): string {
  const { code = "UNAVAILABLE", field = "", reason = "" } = ParleyError.from(cause);
  return t(byField[field] ?? byReason[reason] ?? byCode[code] ?? "failed");
}

/** Runs one request at a time, and has the reason why the last one failed. */
export function useRequest(): { run: (request: () => Promise<unknown>) => void; isBusy: boolean; problem: string } {
  const t = useTexts();
  const [state, setState] = useState({ isBusy: false, problem: "" });
  function run(request: () => Promise<unknown>) {
    if (state.isBusy) return;
    setState({ isBusy: true, problem: "" });
    request().then(
      () => setState({ isBusy: false, problem: "" }),
      (error) => setState({ isBusy: false, problem: explain(t, error) }),
    );
  }
  return { run, ...state };
}
