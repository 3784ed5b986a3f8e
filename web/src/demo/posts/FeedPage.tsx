import { useMutation, useQuery } from "@apollo/client/react";
import { Newspaper } from "lucide-react";
import { CreatePostDocument, FeedDocument } from "../gql";
import { prepend } from "../api/lists";
import { Composer } from "../messages/Composer";
import { ShowMore } from "../ui/More";
import { Empty, Pending } from "../ui/states";
import { PostCard } from "./PostCard";

export function FeedPage() {
  const query = useQuery(FeedDocument);
  const [createPost] = useMutation(CreatePostDocument, {
    update: (cache, { data }) => data && prepend(cache, { field: "posts" }, data.createPost.post),
  });

  if (!query.data) return <Pending query={query} />;
  const { nodes, pageInfo } = query.data.posts;
  const posts = nodes.filter(({ isDeleted }) => !isDeleted);
  return (
    <div className="page">
      <h1>Feed</h1>
      <div className="card">
        <Composer label="Write a post" action="Post" onSend={(input) => createPost({ variables: { input } })} />
      </div>
      {posts.map((post) => (
        <PostCard key={post.id} post={post} />
      ))}
      {posts.length === 0 && <Empty icon={Newspaper}>Nobody has posted yet.</Empty>}
      <ShowMore pageInfo={pageInfo} query={query} />
    </div>
  );
}
