import { useMutation, useQuery } from "@apollo/client/react";
import { CircleCheck } from "lucide-react";
import { attempt } from "../api/errors";
import { BansDocument, UnbanUserDocument } from "../gql";
import { Avatar } from "../ui/Avatar";
import { ShowMore } from "../ui/More";
import { Empty, Pending } from "../ui/states";
import { Time } from "../ui/Time";

export function Bans({ placeId }: { placeId: string }) {
  const query = useQuery(BansDocument, { variables: { placeId } });
  const [unban] = useMutation(UnbanUserDocument, { refetchQueries: [BansDocument] });
  const bans = query.data?.bans;

  if (!bans) return <Pending query={query} />;
  if (bans.nodes.length === 0) return <Empty icon={CircleCheck}>Nobody is banned here.</Empty>;
  return (
    <div className="rows">
      {bans.nodes.map(({ id, user, until, reason }) => (
        <div key={id} className="row">
          <Avatar user={user} />
          <span className="summary">
            <strong>{user.name}</strong>
            <small>
              {until ? (
                <>
                  Until <Time at={until} />
                </>
              ) : (
                "Until it is lifted"
              )}
              {reason && ` · ${reason}`}
            </small>
          </span>
          <button onClick={() => attempt(unban({ variables: { userId: user.id, placeId } }))}>Lift</button>
        </div>
      ))}
      <ShowMore pageInfo={bans.pageInfo} query={query} />
    </div>
  );
}
