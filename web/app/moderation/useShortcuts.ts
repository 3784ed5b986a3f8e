import { useEffect, useEffectEvent, type RefObject } from "react";

/** Runs an action when its key is pressed alone, unless the user is typing, or a dialog covers the element. */
export function useShortcuts(
  element: RefObject<HTMLElement | null>,
  actions: Partial<Record<string, () => void>>,
): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const target = event.target as Element;
    const topDialog = [...document.querySelectorAll("dialog[open]")].at(-1);
    const isCovered = topDialog !== undefined && !topDialog.contains(element.current);
    const action = actions[event.key.toLowerCase()];
    if (
      !action ||
      isCovered ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      target.closest("input, textarea, select")
    )
      return;
    event.preventDefault();
    // A key that is held down must not decide the whole queue.
    if (!event.repeat) action();
  });

  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}
