import { AtSign, Mail, MessageCircle, Reply, type LucideIcon } from "lucide-react";
import type { ReminderKind } from "parley-client";
import { t } from "../language/t";

export const kinds: Record<ReminderKind, { label: string; verb: string; icon: LucideIcon; path: string }> = {
  MESSAGE: { label: t("Messages"), verb: t("sent you a message"), icon: Mail, path: "/chats" },
  REPLY: { label: t("Replies"), verb: t("replied to you"), icon: Reply, path: "/inbox/replies" },
  MENTION: { label: t("Mentions"), verb: t("mentioned you"), icon: AtSign, path: "/inbox/mentions" },
  COMMENT: { label: t("Comments"), verb: t("commented on your post"), icon: MessageCircle, path: "/inbox/comments" },
};
