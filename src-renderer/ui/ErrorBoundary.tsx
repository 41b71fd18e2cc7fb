import { Component, type ReactNode } from 'react';
import { messageOf } from '#renderer/state/bridge.ts';

interface Props {
  fallback: (message: string) => ReactNode;
  children: ReactNode;
}

export class ErrorBoundary extends Component<Props, { message?: string }> {
  override state: { message?: string } = {};

  static getDerivedStateFromError(error: unknown): { message: string } {
    return { message: messageOf(error) };
  }

  override render(): ReactNode {
    const { message } = this.state;
    return message === undefined ? this.props.children : this.props.fallback(message);
  }
}
