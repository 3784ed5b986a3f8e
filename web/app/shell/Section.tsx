import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";

interface Props {
  href: string;
  /** The paths that belong to it. By default, those that start with its own. */
  within?: RegExp;
  icon: LucideIcon;
  children: ReactNode;
}

/** A link in the top bar. */
export function Section({ href, within, icon: Icon, children }: Props) {
  const [path] = useLocation();
  const isCurrent = within ? within.test(path) : path.startsWith(href.split("?")[0]!);
  return (
    <Link href={href} aria-current={isCurrent ? "page" : undefined}>
      <Icon /> {children}
    </Link>
  );
}
