import type { ReactNode } from "react";
import { t } from "../language/t";
import { SignInForm } from "./SignInDialog";
import { useViewer } from "./viewer";

export function SignedIn({ children }: { children: ReactNode }) {
  if (useViewer()) return children;
  return (
    <div className="page">
      <h1>{t("Sign in to see this page")}</h1>
      <div className="card stack">
        <SignInForm />
      </div>
    </div>
  );
}
