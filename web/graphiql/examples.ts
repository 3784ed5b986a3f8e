import { httpUrl } from "../app/server";
import conversations from "./examples/conversations.graphql?raw";
import moderation from "./examples/moderation.graphql?raw";
import reminders from "./examples/reminders.graphql?raw";
import rooms from "./examples/rooms.graphql?raw";
import subscriptions from "./examples/subscriptions.graphql?raw";

type Places = Record<"posts" | "rooms", { nodes: { id: string }[] }> & { busyRoom: { id: string } | null };

/**
 * One tab for each job. Its variables name the oldest post, and the demo's busy room or else the oldest one.
 * Running an example changes neither, so a second window listens where the first writes.
 */
export async function exampleTabs(userId = "a user's id") {
  const places = await fetchPlaces();
  const postId = places?.posts.nodes[0]?.id ?? "the id that CreatePost returns";
  const roomId = places?.busyRoom?.id ?? places?.rooms.nodes[0]?.id ?? "the id that CreateRoom returns";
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

async function fetchPlaces(): Promise<Places | null | undefined> {
  const query = `{ posts(last: 1) { nodes { id } } rooms(last: 1) { nodes { id } } busyRoom: room(key: "demo-launch") { id } }`;
  const response = await fetch(`${httpUrl}?${new URLSearchParams({ query })}`);
  return response.ok ? ((await response.json()) as { data?: Places | null }).data : null;
}
