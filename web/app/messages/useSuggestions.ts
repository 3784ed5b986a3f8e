import { completeMention, partialMention, type Mention } from "parley-client";
import { useState, type KeyboardEvent } from "react";
import { distinct, useFoundUsers } from "./usePeople";

const maxOptions = 6;

/** The people whose names complete the @mention before the caret, and the keys that choose among them. */
export function useSuggestions(
  textBeforeCaret: string,
  people: Mention[] | undefined,
  placeId: string | undefined,
  onPick: (person: Mention, typed: string) => void,
) {
  const [position, setPosition] = useState(0);
  const [dismissedAt, setDismissedAt] = useState<string>();

  const typed = !people || dismissedAt === textBeforeCaret ? undefined : partialMention(textBeforeCaret);
  const everyone = distinct([...(people ?? []), ...useFoundUsers(typed, placeId)]);
  const options = typed === undefined ? [] : completeMention(typed, everyone).slice(0, maxOptions);
  const active = options.at(position % options.length);
  const pick = (person: Mention) => onPick(person, typed ?? "");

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
