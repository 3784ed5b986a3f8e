import { useApolloClient } from "@apollo/client/react";
import { attempt } from "../api/errors";
import { PostEventsDocument, PreviewsDocument } from "../gql";
import { prepend } from "../api/lists";
import { useEvents } from "../api/useEvents";

const maxNodesPerQuery = 100;

/** Keeps a post's page current. A new reply brings its conversation's preview and the post's count with it. */
export function usePostEvents(postId: string, after: string | undefined) {
  const apollo = useApolloClient();

  useEvents(PostEventsDocument, { postId, after }, (event) => {
    if (event.__typename === "ReplyAdded" && !event.edge.node.replyTo) {
      const { post, conversation } = event.edge.node;
      prepend(apollo.cache, { owner: post, field: "conversations" }, conversation);
    }
    if (event.__typename === "MessagesDeleted") {
      const changed = event.messages.flatMap((message) =>
        message.__typename === "Reply" ? message.conversation.id : [],
      );
      const ids = [...new Set(changed)].slice(0, maxNodesPerQuery);
      attempt(apollo.query({ query: PreviewsDocument, variables: { postId, ids }, fetchPolicy: "network-only" }));
    }
  });
}
