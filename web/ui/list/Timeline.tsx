import type { Message } from "parley-client";
import type { MouseEvent, ReactNode } from "react";
import { useUi } from "../context";
import { Icon } from "../Icon";
import { focusComposer } from "../writing/focus";
import { More, type AnyList } from "./More";
import { Scroller, showNewest } from "./Scroller";
import { useWithEdited } from "./useWithEdited";

const down = "M12 5v14M6 13l6 6 6-6";

interface Props<Item> {
  list: AnyList;
  state: Omit<AnyList["state"], "items"> & { items: Item[] };
  label: string;
  whenEmpty: string;
  /** That of the box under the list. */
  draftName: string;
  /** Gives a message's row, with its key. */
  children: (message: Item) => ReactNode;
}

/** The messages of a room or a chat, with a way back to the newest. */
export function Timeline<Item extends Message>(props: Props<Item>) {
  const { list, state, label, whenEmpty, draftName, children } = props;
  const { t } = useUi();
  const { isFollowing, newCount } = state;
  const messages = useWithEdited(state.items, (message) => [message]);

  function goToNewest({ currentTarget }: MouseEvent) {
    // The button is about to go, and would take the focus with it.
    currentTarget.parentElement?.querySelector<HTMLElement>(".scroller")?.focus();
    showNewest(list);
  }

  return (
    <div className="timeline">
      {/* Each message has several stops, so the keyboard needs a way past them. It shows only while it has the focus. */}
      <button className="skip" onClick={() => focusComposer(draftName)}>
        {t("skip")}
      </button>
      <Scroller list={list} state={state} label={label}>
        <More list={list} earlier />
        {messages.length === 0 && <p className="empty">{whenEmpty}</p>}
        {messages.map(children)}
        <More list={list} />
      </Scroller>
      {!isFollowing && (
        <button className="primary to-newest" part="button" onClick={goToNewest}>
          <Icon shape={down} />
          {newCount > 0 ? t("newMessages", { count: newCount }) : t("goToNewest")}
        </button>
      )}
    </div>
  );
}
