import { CircleCheck } from "lucide-react";
import { LiveList } from "parley-client";
import { useStore } from "parley-client/react";
import { useMemo, useRef, useState } from "react";
import { parley } from "../api/parley";
import { ReviewCountDocument, ReviewQueueDocument, type ReviewItemFragment as Item } from "../gql";
import { t } from "../language/t";
import { Items } from "../ui/Items";
import { findItem, focusItem } from "../ui/More";
import { decide, decisions, undo, type Verdict } from "./decisions";
import { banAuthor, ReviewItem } from "./ReviewItem";
import { useShortcuts } from "./useShortcuts";

const shortcuts = [
  ["J", t("Next")],
  ["K", t("Previous")],
  ["A", t("Approve")],
  ["D", t("Delete")],
  ["B", t("Ban")],
  ["U", t("Undo")],
];

function queueOf(placeId: string | undefined): LiveList<Item> {
  const variables = { placeId, includeDirect: !placeId };
  return new LiveList({
    read: async (page) => (await parley.request(ReviewQueueDocument, { ...variables, ...page })).reviewQueue,
    follow: (_owner, _after, { next, error }) =>
      parley.subscribe(
        { query: ReviewCountDocument.toString(), variables },
        { next: () => next([{ needsRefresh: true }]), error, complete: () => undefined },
      ),
  });
}

/** What waits in a place, or on the whole site, oldest first. */
export function ReviewQueue({ placeId }: { placeId?: string }) {
  const queue = useMemo(() => queueOf(placeId), [placeId]);
  const { items, totalCount } = useStore(queue);
  const made = useStore(decisions);
  const box = useRef<HTMLDivElement>(null);
  const [chosenId, setChosenId] = useState<string>();

  const decisionOn = ({ id }: Item) => made.find(({ item }) => item.id === id);
  const open = items.filter((item) => !decisionOn(item));
  // If another moderator decides the chosen item, the keys must not fall on one that nobody has read.
  const current = chosenId ? open.find(({ id }) => id === chosenId) : open[0];

  function choose(item: Item | undefined) {
    setChosenId(item?.id);
    focusItem(box.current!, item?.id);
    findItem(box.current!, item?.id)?.scrollIntoView({ block: "nearest" });
  }

  const neighbour = (item: Item | undefined, step: number) => (item ? open[open.indexOf(item) + step] : open[0]);

  function decideAndMoveOn(verdict: Verdict) {
    if (!current) return;
    decide(current, verdict, queue.refresh);
    choose(neighbour(current, 1) ?? neighbour(current, -1));
  }

  function undoLast() {
    const last = made.findLast(({ isFinal }) => !isFinal)?.item;
    if (!last) return;
    undo(last.id);
    choose(last);
  }

  useShortcuts(box, {
    j: () => choose(neighbour(current, 1) ?? current),
    k: () => choose(neighbour(current, -1) ?? current),
    a: () => decideAndMoveOn("approve"),
    d: () => decideAndMoveOn("delete"),
    b: () => current && banAuthor(current, queue.refresh),
    u: undoLast,
  });

  return (
    <div className="queue" ref={box}>
      <Items list={queue} icon={CircleCheck} whenEmpty={t("Nothing to review.")}>
        <p className="shortcuts">
          <strong role="status">{t("{count} waiting", { count: totalCount })}</strong>
          {shortcuts.map(([key, action]) => (
            <span key={key}>
              <kbd>{key}</kbd> {action}
            </span>
          ))}
        </p>
        {items.map((item) => (
          <ReviewItem
            key={item.id}
            item={item}
            decision={decisionOn(item)}
            isCurrent={item === current}
            onChoose={() => setChosenId(item.id)}
            onChanged={queue.refresh}
          />
        ))}
      </Items>
    </div>
  );
}
