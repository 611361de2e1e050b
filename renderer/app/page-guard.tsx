import { Component, type ReactNode } from 'react';
import { messageOf } from '../../core/contract/errors.ts';
import { Failed } from '../ui/states.tsx';

/** A bug in one page leaves the sidebar and the other pages working. */
export class PageGuard extends Component<{ children: ReactNode }, { failure: string | null }> {
  override state: { failure: string | null } = { failure: null };

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) };
  }

  override render(): ReactNode {
    const { failure } = this.state;
    if (failure === null) return this.props.children;
    return <Failed message={failure} onRetry={() => this.setState({ failure: null })} />;
  }
}
