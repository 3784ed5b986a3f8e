import { AtSign, Mail, MessageCircle, Reply, type LucideIcon } from "lucide-react";
import type { ReminderKind } from "../gql";

export const kinds: Record<ReminderKind, { label: string; verb: string; icon: LucideIcon; path: string }> = {
  MESSAGE: { label: "Messages", verb: "sent you a message", icon: Mail, path: "/chats" },
  REPLY: { label: "Replies", verb: "replied to you", icon: Reply, path: "/inbox/replies" },
  MENTION: { label: "Mentions", verb: "mentioned you", icon: AtSign, path: "/inbox/mentions" },
  COMMENT: { label: "Comments", verb: "commented on your post", icon: MessageCircle, path: "/inbox/comments" },
};
