/* eslint-disable @typescript-eslint/no-unused-expressions -- Only relay-compiler reads this file. */
import { graphql } from "relay-runtime";

graphql`
  query roomQuery($id: ID!) {
    room(id: $id) {
      ...room_comments
    }
  }
`;

graphql`
  fragment room_comments on Room
  @argumentDefinitions(first: { type: "Int", defaultValue: 2 }, after: { type: "String" })
  @refetchable(queryName: "roomPageQuery") {
    comments(first: $first, after: $after, order: OLDEST_FIRST) @connection(key: "room_comments", filters: []) {
      edges {
        node {
          body
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`;

graphql`
  mutation roomAddMutation($input: AddCommentInput!, $connections: [ID!]!) {
    addComment(input: $input) {
      edge @appendEdge(connections: $connections) {
        cursor
        node {
          id
          body
        }
      }
    }
  }
`;

graphql`
  mutation roomDeleteMutation($id: ID!) {
    deleteMessage(input: { id: $id }) {
      message {
        isDeleted
      }
    }
  }
`;

graphql`
  subscription roomEventsSubscription($id: ID!, $after: String, $connections: [ID!]!) {
    roomEvents(roomId: $id, after: $after) {
      ... on CommentAdded {
        edge @appendEdge(connections: $connections) {
          cursor
          node {
            body
          }
        }
      }
      ... on MessagesDeleted {
        ids @deleteEdge(connections: $connections)
      }
    }
  }
`;
