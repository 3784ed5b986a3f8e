import type { MouseEvent } from "react";

/** For a button that makes way for another: the second click of a double click would land on that one. */
export function onSingleClick(act: () => void): (event: MouseEvent) => void {
  return ({ detail }) => {
    if (detail <= 1) act();
  };
}
