import { httpUrl } from "../server";
import conversations from "./examples/conversations.graphql?raw";
import moderation from "./examples/moderation.graphql?raw";
import reminders from "./examples/reminders.graphql?raw";
import rooms from "./examples/rooms.graphql?raw";
import subscriptions from "./examples/subscriptions.graphql?raw";

type Newest = Record<"posts" | "rooms", { nodes: { id: string }[] }>;

/** One tab for each job, with variables that name this server's newest post and room. */
export async function exampleTabs(userId = "a user's id") {
  const newest = await fetchNewest();
  const postId = newest?.posts.nodes[0]?.id ?? "the id that CreatePost returns";
  const roomId = newest?.rooms.nodes[0]?.id ?? "the id that CreateRoom returns";
  return [
    tab(conversations, { postId }),
    tab(rooms, { roomId }),
    tab(reminders, { userId }),
    tab(subscriptions, { roomId, postId }),
    tab(moderation, { roomId, postId }),
  ];
}

function tab(query: string, variables: object) {
  return { query, variables: JSON.stringify(variables, null, 2) };
}

async function fetchNewest(): Promise<Newest | null | undefined> {
  const query = "{ posts(first: 1) { nodes { id } } rooms(first: 1) { nodes { id } } }";
  const response = await fetch(`${httpUrl}?${new URLSearchParams({ query })}`);
  return response.ok ? ((await response.json()) as { data?: Newest | null }).data : null;
}
