import { useRef } from "react";

const intervalMs = 100;
const maxBatch = 1000;

/** Gathers items and hands them on ten times a second, so that a busy room does not render once for each. */
export function useBatches<Item>(onBatch: (items: Item[]) => void): (item: Item) => void {
  const waiting = useRef<Item[]>([]);

  function flush() {
    if (waiting.current.length > 0) onBatch(waiting.current.splice(0));
  }

  return (item) => {
    const size = waiting.current.push(item);
    if (size === 1) setTimeout(flush, intervalMs);
    if (size === maxBatch) flush(); // A hidden tab's timers may run only once a minute.
  };
}
