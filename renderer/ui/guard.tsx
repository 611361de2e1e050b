import { Component, type ReactNode } from 'react';
import { messageOf } from '../../core/contract/errors.ts';

interface GuardProps {
  fallback(message: string, retry: () => void): ReactNode;
  children: ReactNode;
}

/** Keeps a failure to draw one part from blanking the whole window. */
export class Guard extends Component<GuardProps, { failure: string | null }> {
  override state: { failure: string | null } = { failure: null };

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) };
  }

  override render(): ReactNode {
    const { failure } = this.state;
    return failure === null
      ? this.props.children
      : this.props.fallback(failure, () => this.setState({ failure: null }));
  }
}
