import { Ban, Compass, ListChecks, MapIcon, ScrollText, Search, ShieldX, Users } from "lucide-react";
import { Route, Switch } from "wouter";
import { t } from "../language/t";
import { Bans } from "../moderation/Bans";
import { ReviewQueue } from "../moderation/ReviewQueue";
import { SearchPage } from "../search/SearchPage";
import { Section } from "../shell/Section";
import { Shell } from "../shell/Shell";
import { SignedIn } from "../shell/SignedIn";
import { useViewer } from "../shell/viewer";
import { Empty } from "../ui/states";
import { OnlinePage } from "./OnlinePage";
import { PlacesPage } from "./PlacesPage";
import { ScopedPage, useScope } from "./ScopedPage";
import { WordsPage } from "./WordsPage";

export function Console() {
  return (
    <Shell title={t("Parley console")} bar={<Bar />}>
      <SignedIn>
        <Pages />
      </SignedIn>
    </Shell>
  );
}

function Bar() {
  const role = useViewer()?.role;
  const { inScope } = useScope();
  if (!role) return null;
  return (
    <nav aria-label={t("Main")}>
      <Section href={inScope("/")} within={/^\/$/} icon={ListChecks}>
        {t("Review")}
      </Section>
      {role !== "MEMBER" && (
        <Section href="/search" icon={Search}>
          {t("Search")}
        </Section>
      )}
      <Section href={inScope("/bans")} icon={Ban}>
        {t("Bans")}
      </Section>
      <Section href="/places" icon={MapIcon}>
        {t("Places")}
      </Section>
      {role !== "MEMBER" && (
        <Section href="/words" icon={ScrollText}>
          {t("Words")}
        </Section>
      )}
      {role === "ADMIN" && (
        <Section href="/online" icon={Users}>
          {t("Online")}
        </Section>
      )}
    </nav>
  );
}

function Pages() {
  const role = useViewer()?.role;
  const refusal = <Empty icon={ShieldX}>{t("Your role does not give you this page.")}</Empty>;
  return (
    <Switch>
      <Route path="/">
        <ScopedPage title={t("Review queue")}>
          {(placeId) => <ReviewQueue key={placeId} placeId={placeId} />}
        </ScopedPage>
      </Route>
      <Route path="/bans">
        <ScopedPage title={t("Bans")}>
          {(placeId) => (
            <div className="card">
              <Bans placeId={placeId} />
            </div>
          )}
        </ScopedPage>
      </Route>
      <Route path="/places/:kind?">{({ kind }) => <PlacesPage kind={kind === "posts" ? "posts" : "rooms"} />}</Route>
      <Route path="/search">{role === "MEMBER" ? refusal : <SearchPage />}</Route>
      <Route path="/words">{role === "MEMBER" ? refusal : <WordsPage />}</Route>
      <Route path="/online">{role === "ADMIN" ? <OnlinePage /> : refusal}</Route>
      <Route>
        <Empty icon={Compass}>{t("There is no such page.")}</Empty>
      </Route>
    </Switch>
  );
}
