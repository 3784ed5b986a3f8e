import { Search, SearchX } from "lucide-react";
import { LiveList, type LinkedMessage } from "parley-client";
import type { SubmitEvent } from "react";
import { useSearchParams } from "wouter";
import { useKeptList } from "../api/lists";
import { parley } from "../api/parley";
import { SearchDocument } from "../gql";
import { t } from "../language/t";
import { MessageCards } from "../messages/MessageCards";
import { Empty } from "../ui/states";

export function SearchPage() {
  const [parameters, setParameters] = useSearchParams();
  const text = parameters.get("q")?.trim() ?? "";

  function search(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const q = new FormData(event.currentTarget).get("q") as string;
    setParameters({ ...Object.fromEntries(parameters), q });
  }

  return (
    <div className="page">
      <h1>{t("Search")}</h1>
      <form className="row" role="search" onSubmit={search}>
        <input
          name="q"
          type="search"
          aria-label={t("Words to find")}
          placeholder={t("Words to find")}
          defaultValue={text}
          maxLength={100}
          autoFocus={!text}
          required
        />
        <button className="primary">{t("Search")}</button>
      </form>
      {text ? (
        <Results text={text} />
      ) : (
        <Empty icon={Search}>{t("Finds the posts and replies that have every word.")}</Empty>
      )}
    </div>
  );
}

function Results({ text }: { text: string }) {
  const [, list] = useKeptList(
    `search:${text}`,
    () =>
      new LiveList<LinkedMessage>({
        read: async (page) => (await parley.request(SearchDocument, { text, ...page })).search,
      }),
  );
  const nothing = t("Nothing has all of those words.");
  // Such as a text that has no letters.
  if (list.state.error?.code === "BAD_USER_INPUT") return <Empty icon={SearchX}>{nothing}</Empty>;
  return <MessageCards list={list} icon={SearchX} whenEmpty={nothing} />;
}
