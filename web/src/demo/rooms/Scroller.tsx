import { Component, createRef, type ReactNode } from "react";

interface Props {
  isPaused: boolean;
  onLeaveBottom: () => void;
  onNearTop: () => void;
  onReachBottom: () => void;
  children: ReactNode;
}

type Positions = Map<Element, number>;

const nearTopPixels = 400;

/**
 * Follows its newest row, or while paused keeps the rows in view still as others come and go.
 * It is a class because only getSnapshotBeforeUpdate can measure the page just before React changes it.
 * Its column is reversed, so scrollTop is 0 at the bottom and negative above.
 */
export class Scroller extends Component<Props> {
  private readonly ref = createRef<HTMLDivElement>();
  private lastScrollTop = 0;

  getSnapshotBeforeUpdate(): Positions {
    return this.props.isPaused ? rowsInView(this.ref.current!) : new Map<Element, number>();
  }

  componentDidUpdate(previous: Props, _: unknown, before: Positions) {
    const box = this.ref.current!;
    if (!this.props.isPaused) {
      if (previous.isPaused) box.scrollTop = this.lastScrollTop = 0;
      return;
    }
    const [row, top] = [...before].find(([row]) => row.isConnected) ?? [];
    // When no row is left, the reader has jumped to another time, which starts at the top.
    const shift = row ? row.getBoundingClientRect().top - top! : -box.scrollHeight;
    if (shift !== 0) box.scrollTop += shift;
  }

  private readonly onScroll = () => {
    const { scrollTop, scrollHeight, clientHeight } = this.ref.current!;
    const movedDown = scrollTop > this.lastScrollTop;
    this.lastScrollTop = scrollTop;
    if (scrollTop > -2) {
      if (movedDown) this.props.onReachBottom();
    } else if (scrollHeight - clientHeight + scrollTop < nearTopPixels) this.props.onNearTop();
    else this.props.onLeaveBottom();
  };

  render() {
    return (
      <div
        ref={this.ref}
        className="from-bottom scroller"
        tabIndex={0}
        role="region"
        aria-label="Comments"
        onScroll={this.onScroll}
      >
        {this.props.children}
      </div>
    );
  }
}

function rowsInView(box: HTMLElement): Positions {
  const { top, bottom } = box.getBoundingClientRect();
  const rows = [...box.querySelectorAll("article")].map((row) => [row, row.getBoundingClientRect()] as const);
  return new Map(rows.filter(([, at]) => at.bottom > top && at.top < bottom).map(([row, at]) => [row, at.top]));
}
