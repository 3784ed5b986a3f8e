import { useId, useRef, useState, type KeyboardEvent } from "react";
import { flushSync } from "react-dom";
import { t } from "../language/t";
import { Avatar } from "../ui/Avatar";
import type { People } from "./usePeople";
import { useSuggestions } from "./useSuggestions";

interface Props {
  label: string;
  value: string;
  people: People | undefined;
  placeId: string | undefined;
  isReadOnly: boolean;
  onChange: (value: string) => void;
}

/** A text area that suggests people after an @. Enter sends its form, and Shift-Enter starts a new line. */
export function MentionField({ label, value, people, placeId, isReadOnly, onChange }: Props) {
  const id = useId();
  const field = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);

  const { options, active, pick, handleKey } = useSuggestions(
    value.slice(0, caret),
    people?.all,
    placeId,
    (person, typed) => {
      const head = `${value.slice(0, caret - typed.length)}${person.name} `;
      people?.remember(person);
      flushSync(() => {
        onChange(head + value.slice(caret));
        setCaret(head.length);
      });
      field.current?.setSelectionRange(head.length, head.length);
    },
  );

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    // This key is for an input method, as in typing Chinese. Safari says so only by the code 229.
    if (event.nativeEvent.isComposing || event.keyCode === 229) return;
    if (handleKey(event)) {
      event.preventDefault();
    } else if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      event.currentTarget.form?.requestSubmit();
    }
  }

  return (
    <div className="mention-field">
      <textarea
        ref={field}
        rows={1}
        value={value}
        placeholder={label}
        readOnly={isReadOnly}
        dir="auto"
        enterKeyHint="send"
        aria-label={label}
        aria-autocomplete="list"
        aria-controls={active && id}
        aria-activedescendant={active && id + active.id}
        onChange={({ target }) => {
          onChange(target.value);
          setCaret(target.selectionStart);
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onKeyDown={onKeyDown}
      />
      {active && (
        <ul id={id} role="listbox" aria-label={t("People")} onMouseDown={(event) => event.preventDefault()}>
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
      )}
    </div>
  );
}
