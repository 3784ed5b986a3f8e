import { completeMention, findUsers, hasName, partialName, type Mention } from "parley-client";
import { useId, useLayoutEffect, useState, type RefObject } from "react";
import { Avatar } from "../Avatar";
import { useUi } from "../context";
import { completeName } from "./completeName";
import { distinct, useFoundUsers } from "./people";

const maxOptions = 6;

interface Props {
  /** The text before the caret, or nothing while no suggestions are wanted. */
  beforeCaret: string;
  people: Mention[];
  placeId: string | undefined;
  fieldRef: RefObject<HTMLTextAreaElement | null>;
  takeKeyRef: RefObject<((key: string) => boolean) | undefined>;
  onPick: (person: Mention) => void;
}

/** The people whose names complete the mention before the caret, and the keys that choose among them. */
export function Suggestions({ beforeCaret, people, placeId, fieldRef, takeKeyRef, onPick }: Props) {
  const { t, client } = useUi();
  const id = useId();
  const mention = partialName(beforeCaret);
  const typed = mention ?? "";
  const namePrefix = typed.trimEnd();
  const found = useFoundUsers(namePrefix, placeId);
  // It holds only while the text stays as it was.
  const [arrowed, setArrowed] = useState<{ beforeCaret: string; id: string }>();

  const matching = (users: Mention[]) => completeMention(typed, distinct([...people, ...users]));
  const options = mention === undefined ? [] : matching(found.users).slice(0, maxOptions);
  const chosen = options.find((each) => arrowed?.beforeCaret === beforeCaret && each.id === arrowed.id);
  const active = chosen ?? options[0];

  function pick(choice: Mention | Promise<Mention>) {
    void completeName(fieldRef.current!, typed, choice).then(onPick);
  }

  /** Someone who is not on the page may have exactly the name that was typed, and only the server knows. */
  async function askServer(shown: Mention): Promise<Mention> {
    const users = await findUsers(client, namePrefix, placeId).catch(() => []);
    return users.find((user) => hasName(user, namePrefix)) ?? shown;
  }

  function takeKey(key: string): boolean {
    if (!active) return false;
    if (key === "ArrowDown" || key === "ArrowUp") {
      const next = options.indexOf(active) + (key === "ArrowUp" ? -1 : 1);
      setArrowed({ beforeCaret, id: options.at(next % options.length)!.id });
      return true;
    }
    if (key !== "Enter" && key !== "Tab") return false;
    const isCertain = chosen !== undefined || !found.isLate || hasName(active, typed);
    pick(isCertain ? active : askServer(active));
    return true;
  }

  useLayoutEffect(() => {
    const field = fieldRef.current!;
    takeKeyRef.current = takeKey;
    if (active) field.setAttribute("aria-controls", id);
    if (active) field.setAttribute("aria-activedescendant", id + active.id);
    return () => {
      takeKeyRef.current = undefined;
      field.removeAttribute("aria-controls");
      field.removeAttribute("aria-activedescendant");
    };
  });

  if (!active) return null;
  return (
    <ul
      id={id}
      className="suggestions"
      role="listbox"
      aria-label={t("people")}
      onMouseDown={(event) => event.preventDefault()}
    >
      {options.map((person) => (
        <li
          key={person.id}
          id={id + person.id}
          role="option"
          aria-selected={person === active}
          onClick={() => pick(person)}
        >
          <Avatar user={person} />
          {person.name}
        </li>
      ))}
    </ul>
  );
}
