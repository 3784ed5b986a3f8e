import { splitMentions, type Named } from "./mentions";

export function Body({ message }: { message: { body: string; isDeleted: boolean; mentions?: Named[] } }) {
  if (message.isDeleted) return <p className="body deleted">This message was deleted.</p>;
  return (
    <p className="body" dir="auto">
      {splitMentions(message.body, message.mentions ?? []).map((part, i) =>
        typeof part === "string" ? part : <mark key={i}>@{part.name}</mark>,
      )}
    </p>
  );
}
