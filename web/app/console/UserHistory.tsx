import { Ban, MessageCircle } from "lucide-react";
import { LiveList, type LinkedMessage } from "parley-client";
import { useMemo } from "react";
import { parley } from "../api/parley";
import { useQuery } from "../api/useQuery";
import { UserDocument, UserHistoryDocument } from "../gql";
import { t } from "../language/t";
import { MessageCards } from "../messages/MessageCards";
import { BanDialog } from "../moderation/BanDialog";
import { Avatar } from "../ui/Avatar";
import { showDialog } from "../ui/showDialog";
import { Pending } from "../ui/states";

/** What one user wrote in a space or on the site, newest first. */
export function UserHistory({ userId, spaceId }: { userId: string; spaceId?: string }) {
  const query = useQuery(UserDocument, { id: userId });
  const history = useMemo(
    () =>
      new LiveList<LinkedMessage>({
        read: async (page) => (await parley.request(UserHistoryDocument, { userId, spaceId, ...page })).userHistory,
      }),
    [userId, spaceId],
  );
  const user = query.data?.node;
  if (user?.__typename !== "User") {
    return (
      <Pending
        state={query.data ? { status: "missing" } : query}
        onRetry={query.refresh}
        missing={t("This person does not exist.")}
      />
    );
  }
  return (
    <>
      <div className="card row">
        <Avatar user={user} />
        <h2 className="summary">{user.name}</h2>
        <button
          onClick={() =>
            showDialog((dialog) => <BanDialog {...dialog} user={user} placeId={spaceId} onBanned={history.refresh} />)
          }
        >
          <Ban /> {t("Ban")}
        </button>
      </div>
      <MessageCards list={history} icon={MessageCircle} whenEmpty={t("They have written nothing here.")} />
    </>
  );
}
