// Small parts that several widgets have.
import { showBody, type LiveList, type Message, type ParleyError } from "parley-client";
import { useLayoutEffect, useRef } from "preact/hooks";
import { explain, useRequest, useTexts, type Translate } from "./hooks";

/** Whether the reader is in a widget. A box that a reload brings back must not pull the page down to itself. */
export const hasFocus = () => document.activeElement?.localName.startsWith("parley-") ?? false;

export function Body({ message }: { message: Pick<Message, "bodyHtml" | "mentions"> }) {
  const element = useRef<HTMLDivElement>(null);
  const { bodyHtml } = message;
  const names = JSON.stringify(message.mentions ?? []);
  useLayoutEffect(
    () => showBody(element.current!, { bodyHtml, mentions: JSON.parse(names) as Message["mentions"] }),
    [bodyHtml, names],
  );
  return <div class="body" dir="auto" ref={element} />;
}

export function formatTime({ locale }: Translate, at: string): string {
  const date = new Date(at);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(locale, { dateStyle: isToday ? undefined : "medium", timeStyle: "short" });
}

export function Time({ at }: { at: string }) {
  return <time dateTime={at}>{formatTime(useTexts(), at)}</time>;
}

export function Name({ author }: { author: { name: string; isVisitor?: boolean } | null }) {
  const t = useTexts();
  return (
    <>
      <bdi class="name">{author?.name ?? t("anonymous")}</bdi>{" "}
      {author?.isVisitor && <span class="tag">{t("visitor")}</span>}
    </>
  );
}

export function Problem({ text }: { text: string | undefined }) {
  return text ? (
    <p class="problem" role="alert">
      {text}
    </p>
  ) : null;
}

export function Failure({ error, onRetry }: { error: ParleyError; onRetry: () => unknown }) {
  const t = useTexts();
  return (
    <p role="alert">
      {explain(t, error)} <button onClick={() => void onRetry()}>{t("tryAgain")}</button>
    </p>
  );
}

type Paged = Pick<LiveList<{ id: string }, unknown>, "state" | "loadPrevious" | "loadNext">;

/** Loads another page, and moves the focus to the nearest item on it. Each item has its ID in `data-id`. */
export function More({ list, earlier }: { list: Paged; earlier?: boolean }) {
  const t = useTexts();
  const { run, isBusy, problem } = useRequest();

  async function load(parent: Element) {
    const neighbour = list.state.items.at(earlier ? 0 : -1)?.id;
    await (earlier ? list.loadPrevious() : list.loadNext());
    const { items, error } = list.state;
    if (error) throw error;
    const nearest = items[items.findIndex(({ id }) => id === neighbour) + (earlier ? -1 : 1)];
    requestAnimationFrame(() =>
      parent.querySelector<HTMLElement>(`[data-id="${nearest?.id}"]`)?.focus({ preventScroll: true }),
    );
  }

  if (!(earlier ? list.state.hasPrevious : list.state.hasNext)) return null;
  return (
    <>
      <button
        class="more"
        aria-disabled={isBusy}
        onClick={({ currentTarget }) => run(() => load(currentTarget.parentElement!))}
      >
        {t(earlier ? "showEarlier" : "showMore")}
      </button>
      <Problem text={problem} />
    </>
  );
}
