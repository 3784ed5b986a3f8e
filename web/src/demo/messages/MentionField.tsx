import { useId, useRef, useState, type KeyboardEvent } from "react";
import { flushSync } from "react-dom";
import { Avatar } from "../ui/Avatar";
import type { Named } from "./mentions";
import { useSuggestions } from "./useSuggestions";

interface Props {
  label: string;
  value: string;
  people: Named[];
  autoFocus?: boolean;
  onChange: (value: string) => void;
}

/** A text area that suggests people after an @. Enter sends its form, and Shift-Enter starts a new line. */
export function MentionField({ label, value, people, autoFocus, onChange }: Props) {
  const id = useId();
  const field = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);

  const { options, active, pick, handleKey } = useSuggestions(value.slice(0, caret), people, ({ name }, typed) => {
    const head = `${value.slice(0, caret - typed.length)}${name} `;
    flushSync(() => {
      onChange(head + value.slice(caret));
      setCaret(head.length);
    });
    field.current?.setSelectionRange(head.length, head.length);
  });

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (event.nativeEvent.isComposing) return; // This Enter chooses a character, as in typing Chinese.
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
        autoFocus={autoFocus}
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
        <ul id={id} role="listbox" aria-label="People" onMouseDown={(event) => event.preventDefault()}>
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
