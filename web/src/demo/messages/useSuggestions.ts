import { useState, type KeyboardEvent } from "react";
import { partialMention, type Named } from "./mentions";

/** The people whose names complete the @mention before the caret, and the keys that choose among them. */
export function useSuggestions(
  textBeforeCaret: string,
  people: Named[],
  onPick: (person: Named, typed: string) => void,
) {
  const [position, setPosition] = useState(0);
  const [dismissedAt, setDismissedAt] = useState<string>();

  const typed = dismissedAt === textBeforeCaret ? undefined : partialMention(textBeforeCaret);
  const options =
    typed === undefined ? [] : people.filter(({ name }) => name.toLowerCase().startsWith(typed.toLowerCase()));
  const active = options.at(position % options.length);
  const pick = (person: Named) => onPick(person, typed ?? "");

  /** Reports whether the key was for the suggestions. */
  function handleKey({ key }: KeyboardEvent): boolean {
    if (!active) return false;
    if (key === "ArrowDown") setPosition(position + 1);
    else if (key === "ArrowUp") setPosition(position - 1);
    else if (key === "Enter" || key === "Tab") pick(active);
    else if (key === "Escape") setDismissedAt(textBeforeCaret);
    else return false;
    return true;
  }

  return { options, active, pick, handleKey };
}
