import { UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { Empty } from "../ui/states";
import { useViewer } from "./viewer";

export function SignedIn({ children }: { children: ReactNode }) {
  return useViewer() ? children : <Empty icon={UserRound}>Choose a user at the top right to see this page.</Empty>;
}
