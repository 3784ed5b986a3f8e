import { completeMention, findUsers, partialMention, type Mention } from "parley-client";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSession, useTexts } from "../hooks";
import { hasFocus } from "../parts";

const maxOptions = 5;
const typingPauseMs = 150;

interface Props {
  label: string;
  value: string;
  people: Mention[];
  placeId?: string;
  /** Otherwise Enter starts a new line, and sends with Ctrl or Cmd. */
  sendsOnEnter?: boolean;
  takesFocus?: boolean;
  onChange: (value: string) => void;
  onPick: (person: Mention) => void;
}

/** A text area that suggests people after an @. */
export function TextField({ label, value, people, placeId, sendsOnEnter, takesFocus, onChange, onPick }: Props) {
  const t = useTexts();
  const id = useId();
  const field = useRef<HTMLTextAreaElement>(null);
  // Negative while no suggestions are wanted.
  const [caret, setCaret] = useState(-1);
  const [position, setPosition] = useState(0);
  useLayoutEffect(() => void (takesFocus && hasFocus() && field.current!.focus()), [takesFocus]);

  const typed = caret < 0 ? undefined : partialMention(value.slice(0, caret));
  const everyone = new Map([...people, ...useFoundUsers(typed, placeId)].map((person) => [person.id, person]));
  const options = typed === undefined ? [] : completeMention(typed, [...everyone.values()]).slice(0, maxOptions);
  const active = options.at(position % options.length);

  function pick(person: Mention) {
    field.current!.setRangeText(`${person.name} `, caret - typed!.length, caret, "end");
    onChange(field.current!.value);
    onPick(person);
    setCaret(-1);
  }

  function onKeyDown(event: KeyboardEvent) {
    const { key } = event;
    // This key is for an input method, as in typing Chinese. Safari says so only by the code 229.
    if (event.isComposing || event.keyCode === 229) return;
    if (active && (key === "ArrowDown" || key === "ArrowUp")) setPosition(position + (key === "ArrowUp" ? -1 : 1));
    else if (active && (key === "Enter" || key === "Tab")) pick(active);
    else if (active && key === "Escape") setCaret(-1);
    else if (key === "Enter" && (sendsOnEnter ? !event.shiftKey : event.ctrlKey || event.metaKey))
      field.current!.form!.requestSubmit();
    else return void (/^(Arrow|Home|End)/.test(key) && setCaret(-1));
    event.preventDefault();
  }

  return (
    <div class="field">
      <textarea
        ref={field}
        rows={sendsOnEnter ? 1 : 3}
        value={value}
        placeholder={label}
        dir="auto"
        aria-label={label}
        aria-autocomplete="list"
        aria-controls={active && id}
        aria-activedescendant={active && id + active.id}
        onInput={({ currentTarget }) => {
          onChange(currentTarget.value);
          setCaret(currentTarget.selectionStart);
        }}
        onKeyDown={onKeyDown}
        onClick={() => setCaret(-1)}
      />
      {active && (
        <ul id={id} class="row" role="listbox" aria-label={t("people")} onMouseDown={(event) => event.preventDefault()}>
          {options.map((person) => (
            <li
              key={person.id}
              id={id + person.id}
              role="option"
              aria-selected={person === active}
              onClick={() => pick(person)}
            >
              {person.name}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function useFoundUsers(namePrefix: string | undefined, placeId: string | undefined): Mention[] {
  const { client, viewer } = useSession();
  const [found, setFound] = useState<Mention[]>([]);
  useEffect(() => {
    if (!namePrefix || !viewer) return;
    const timer = setTimeout(
      () => void findUsers(client, namePrefix, placeId).then(setFound, () => undefined),
      typingPauseMs,
    );
    return () => clearTimeout(timer);
  }, [client, viewer, namePrefix, placeId]);
  return found;
}
