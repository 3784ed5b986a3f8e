import { useMutation, useQuery } from "@apollo/client/react";
import { Eye, Plus, Radio } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { CreateRoomDocument, RoomsDocument } from "../gql";
import { newIdempotencyKey } from "../api/idempotencyKey";
import { useViewer } from "../shell/viewer";
import { Avatar } from "../ui/Avatar";
import { FormDialog, type Fields } from "../ui/FormDialog";
import { ShowMore } from "../ui/More";
import { plural } from "../ui/plural";
import { Empty, Pending } from "../ui/states";

export function RoomsPage() {
  const viewer = useViewer();
  const query = useQuery(RoomsDocument);
  const [isCreating, setCreating] = useState(false);

  if (!query.data) return <Pending query={query} />;
  const { nodes, pageInfo } = query.data.rooms;
  return (
    <div className="page">
      <header className="heading">
        <h1>Live rooms</h1>
        {viewer && (
          <button onClick={() => setCreating(true)}>
            <Plus /> New room
          </button>
        )}
      </header>
      {nodes.length === 0 ? (
        <Empty icon={Radio}>No rooms yet.</Empty>
      ) : (
        <ul className="card links">
          {nodes.map(({ id, title, host, viewerCount, comments }) => (
            <li key={id}>
              <Link className="row" href={`/rooms/${id}`}>
                <Avatar user={host ?? { name: title }} />
                <span className="summary">
                  <strong>{title}</strong>
                  <small>
                    {host && `Hosted by ${host.name} · `}
                    {plural(comments.totalCount, "comment")}
                  </small>
                </span>
                {viewerCount > 0 && (
                  <span className="tag">
                    <Eye /> {viewerCount}
                  </span>
                )}
              </Link>
            </li>
          ))}
        </ul>
      )}
      <ShowMore pageInfo={pageInfo} query={query} />
      {isCreating && <NewRoomDialog onClose={() => setCreating(false)} />}
    </div>
  );
}

function NewRoomDialog({ onClose }: { onClose: () => void }) {
  const [, navigate] = useLocation();
  const [createRoom] = useMutation(CreateRoomDocument);
  const [idempotencyKey, setKey] = useState(newIdempotencyKey);

  async function create({ title = "" }: Fields) {
    const { data } = await createRoom({ variables: { input: { title, idempotencyKey } } });
    if (data) navigate(`/rooms/${data.createRoom.room.id}`);
  }

  return (
    <FormDialog title="New room" action="Open the room" onSubmit={create} onClose={onClose}>
      <label>
        Title <input name="title" required onChange={() => setKey(newIdempotencyKey())} />
      </label>
    </FormDialog>
  );
}
