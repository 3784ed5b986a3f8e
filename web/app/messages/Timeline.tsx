import { ArrowDown, type LucideIcon } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import { t } from "../language/t";
import { Items } from "../ui/Items";
import type { AnyList } from "../ui/More";
import { Scroller, showNewest } from "../ui/Scroller";
import { SkipToComposer } from "./SkipToComposer";

interface Props {
  list: AnyList;
  state: AnyList["state"];
  label: string;
  icon: LucideIcon;
  whenEmpty: string;
  children: ReactNode;
}

/** The messages of a room, a chat or a conversation, with a way back to the newest. */
export function Timeline({ list, state, label, icon, whenEmpty, children }: Props) {
  const { isFollowing, newCount } = state;

  function goToNewest({ currentTarget }: MouseEvent) {
    // The button is about to go, and would take the focus with it.
    currentTarget.parentElement?.querySelector<HTMLElement>(".scroller")?.focus();
    showNewest(list);
  }

  return (
    <div className="timeline">
      <SkipToComposer />
      <Scroller list={list} state={state} label={label}>
        <Items list={list} icon={icon} whenEmpty={whenEmpty}>
          {children}
        </Items>
      </Scroller>
      {!isFollowing && (
        <button className="primary to-newest" onClick={goToNewest}>
          <ArrowDown />
          {newCount > 0 ? t("{count} new message|{count} new messages", { count: newCount }) : t("Go to the newest")}
        </button>
      )}
    </div>
  );
}
