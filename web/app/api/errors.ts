import { ParleyError } from "parley-client";
import { t } from "../language/t";
import { toast } from "../ui/toast";

/** An error's own message is for developers, and in English, so people are told by its code. */
export function explain(cause: unknown): string {
  const { code, field, reason, retryAfterSeconds = 1 } = ParleyError.from(cause);
  switch (code) {
    case undefined:
    case "UNAVAILABLE":
      return t("The server cannot be reached.");
    case "UNAUTHENTICATED":
      return t("Your sign-in has expired, or is not valid.");
    case "FORBIDDEN":
      return explainRefusal(reason);
    case "NOT_FOUND":
      return t("That is no longer there.");
    case "RATE_LIMITED":
      return t("Too fast. Wait {count} second.|Too fast. Wait {count} seconds.", { count: retryAfterSeconds });
    case "BAD_USER_INPUT":
      return explainInput(field);
    default:
      return t("Something went wrong. Try again.");
  }
}

function explainRefusal(reason: string | undefined): string {
  if (reason === "LOCKED") return t("A moderator has locked this. Nobody else can write.");
  if (reason === "BANNED") return t("You are banned here.");
  if (reason === "BLOCKED") return t("This person cannot receive messages.");
  if (reason === "NOT_MEMBER") return t("Only members can write here.");
  if (reason === "REJECTED") return t("The site does not accept this text.");
  return t("You are not allowed to do that here.");
}

function explainInput(field = ""): string {
  if (field === "version") return t("It was edited meanwhile. Read it again.");
  if (field === "code") return t("The code is wrong or too old.");
  if (field === "name") return t("Choose another name.");
  if (field === "toUserId") return t("This person cannot receive messages.");
  if (field === "blockedWords") return t("The list takes 5,000 words, of up to 100 characters each.");
  if (/ids?$/i.test(field)) return t("That is no longer there.");
  return t("That is empty, too long or not allowed.");
}

/** Runs a request that has no place of its own to show a failure. */
export function attempt(request: Promise<unknown>, success?: string): void {
  request.then(
    () => success && toast(success),
    (error) => toast(explain(error)),
  );
}
