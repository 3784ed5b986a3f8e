import type { LiveList } from "parley-client";
import { useStore } from "parley-client/react";
import { useState, type MouseEvent } from "react";
import { explain } from "../api/errors";
import { t } from "../language/t";
import { toast } from "./toast";

/** What paging and scrolling need of a list, whatever its items are. Each item's element has its ID in `data-id`. */
export type AnyList = Pick<
  LiveList<{ id: string }, unknown>,
  "state" | "subscribe" | "loadPrevious" | "loadNext" | "goTo" | "refresh" | "setFollowing"
>;

/** Loads another page, and moves the focus to the nearest item on it. */
export function More({ list, earlier = false }: { list: AnyList; earlier?: boolean }) {
  const { hasPrevious, hasNext } = useStore(list);
  const [isLoading, setLoading] = useState(false);

  async function load({ currentTarget }: MouseEvent<HTMLElement>) {
    if (isLoading) return;
    const parent = currentTarget.parentElement!;
    const neighbour = list.state.items.at(earlier ? 0 : -1)?.id;
    setLoading(true);
    await (earlier ? list.loadPrevious() : list.loadNext());
    setLoading(false);

    const { items, error } = list.state;
    if (error) return toast(explain(error));
    const nearest = items[items.findIndex(({ id }) => id === neighbour) + (earlier ? -1 : 1)]?.id ?? neighbour;
    requestAnimationFrame(() => {
      const hasMovedOn = ![currentTarget, document.body].includes(document.activeElement as HTMLElement);
      if (!hasMovedOn) focusItem(parent, nearest);
    });
  }

  return (
    (earlier ? hasPrevious : hasNext) && (
      <button className="more" aria-disabled={isLoading} onClick={(event) => void load(event)}>
        {earlier ? t("Show earlier") : t("Show more")}
      </button>
    )
  );
}

export function findItem(within: Element, id: string | undefined): HTMLElement | null {
  return id ? within.querySelector(`[data-id="${CSS.escape(id)}"]`) : null;
}

export function focusItem(within: Element, id: string | undefined): void {
  const item = findItem(within, id);
  if (item && item.tabIndex < 0) item.tabIndex = -1;
  item?.focus({ preventScroll: true });
}
