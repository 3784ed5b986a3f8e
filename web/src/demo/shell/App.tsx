import { useQuery, useReactiveVar } from "@apollo/client/react";
import { Compass } from "lucide-react";
import { Route, Switch } from "wouter";
import { connection } from "../api/apollo";
import { ViewerDocument } from "../gql";
import { ChatPage } from "../chats/ChatPage";
import { ChatsPage } from "../chats/ChatsPage";
import { InboxPage } from "../inbox/InboxPage";
import { AdminPage } from "../moderation/AdminPage";
import { FeedPage } from "../posts/FeedPage";
import { PostPage } from "../posts/PostPage";
import { RoomPage } from "../rooms/RoomPage";
import { RoomsPage } from "../rooms/RoomsPage";
import { Empty, Pending } from "../ui/states";
import { Toaster } from "../ui/Toaster";
import { SignedIn } from "./SignedIn";
import { TopBar } from "./TopBar";
import { ViewerContext } from "./viewer";

export function App() {
  const query = useQuery(ViewerDocument);
  const status = useReactiveVar(connection);
  return (
    <ViewerContext value={query.data?.viewer ?? null}>
      <TopBar />
      <div role="status">{status === "reconnecting" && query.data && <p className="banner">Reconnecting…</p>}</div>
      <main>{query.data ? <Pages /> : <Pending query={query} />}</main>
      <Toaster />
    </ViewerContext>
  );
}

function Pages() {
  return (
    <Switch>
      <Route path="/" component={FeedPage} />
      <Route path="/posts/:id/:replyId?">{({ id, replyId }) => <PostPage key={id} id={id} replyId={replyId} />}</Route>
      <Route path="/rooms" component={RoomsPage} />
      <Route path="/rooms/:id">{({ id }) => <RoomPage key={id} id={id} />}</Route>
      <Route path="/inbox/:filter?">
        {({ filter }) => (
          <SignedIn>
            <InboxPage filter={filter} />
          </SignedIn>
        )}
      </Route>
      <Route path="/chats">
        <SignedIn>
          <ChatsPage />
        </SignedIn>
      </Route>
      <Route path="/chats/:userId">
        {({ userId }) => (
          <SignedIn>
            <ChatPage key={userId} userId={userId} />
          </SignedIn>
        )}
      </Route>
      <Route path="/admin" component={AdminPage} />
      <Route>
        <Empty icon={Compass}>There is no such page.</Empty>
      </Route>
    </Switch>
  );
}
