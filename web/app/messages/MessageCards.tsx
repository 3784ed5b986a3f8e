import { ArrowRight, type LucideIcon } from "lucide-react";
import { onRevision, type LinkedMessage, type LiveList } from "parley-client";
import { useStore } from "parley-client/react";
import { useEffect } from "react";
import { Link } from "wouter";
import { parley } from "../api/parley";
import { t } from "../language/t";
import { isConsole } from "../shell/site";
import { Avatar } from "../ui/Avatar";
import { Items } from "../ui/Items";
import { Body } from "./Body";
import { Byline } from "./Byline";
import { MessageMenu } from "./MessageMenu";
import { pathTo } from "./pathTo";

interface Props {
  list: LiveList<LinkedMessage>;
  icon: LucideIcon;
  whenEmpty: string;
}

/** Messages from many places. The demo links to each, and the console moderates them where they are. */
export function MessageCards({ list, icon, whenEmpty }: Props) {
  const { items } = useStore(list);
  useEffect(() => onRevision(parley, (update) => list.change({ update })), [list]);
  return (
    <Items list={list} icon={icon} whenEmpty={whenEmpty}>
      {items.map((message) => (
        <article key={message.id} className="card message" data-id={message.id}>
          <Avatar user={message.author} />
          <Byline message={message}>
            {"isHeld" in message && message.isHeld === true && <span className="tag">{t("Held")}</span>}
          </Byline>
          {isConsole && (
            <MessageMenu message={message} moderatedPlaceId={(message.post ?? message.room ?? message).id} />
          )}
          <Body message={message} />
          {!isConsole && (
            <footer>
              <Link className="button quiet accent" href={pathTo(message)}>
                <ArrowRight /> {t("Open")}
              </Link>
            </footer>
          )}
        </article>
      ))}
    </Items>
  );
}
