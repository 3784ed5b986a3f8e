import { useApolloClient, useQuery } from "@apollo/client/react";
import { attempt } from "../api/errors";
import { InboxDocument, InboxEventsDocument, ReadMarksDocument, type ReminderKind } from "../gql";
import { prepend } from "../api/lists";
import { useEvents } from "../api/useEvents";

const maxNodesPerQuery = 100;

/** The viewer's notifications, in step with whatever they do in any other tab. */
export function useInbox(kind: ReminderKind | undefined) {
  const apollo = useApolloClient();
  const query = useQuery(InboxDocument, { variables: { kind } });
  const viewer = query.data?.viewer;

  function refreshReadMarks() {
    const unread = viewer?.notifications.nodes.filter(({ isRead }) => !isRead).map(({ id }) => id) ?? [];
    while (unread.length > 0) {
      const ids = unread.splice(0, maxNodesPerQuery);
      attempt(apollo.query({ query: ReadMarksDocument, variables: { ids }, fetchPolicy: "network-only" }));
    }
  }

  useEvents(InboxEventsDocument, { after: viewer?.notifications.eventCursor }, (event) => {
    switch (event.__typename) {
      case "NotificationAdded":
        if (viewer && (!kind || kind === event.edge.node.kind)) {
          prepend(apollo.cache, { owner: viewer, field: "notifications" }, event.edge.node);
        }
        break;
      case "NotificationsRemoved":
        // Apollo leaves an evicted object out of every list.
        for (const id of event.ids)
          apollo.cache.evict({ id: apollo.cache.identify({ __typename: "Notification", id }) });
        break;
      case "NotificationsRead":
        refreshReadMarks();
    }
  });

  return query;
}
