import { type ComponentType, memo, type ReactNode } from 'react';
import { locale } from './language.ts';

/** React's `memo` for a component that shows words: it is also drawn again when the language changes. */
export function memoInLanguage<Props extends object>(Component: ComponentType<Props>): ComponentType<Props> {
  const Memo = memo((props: Props): ReactNode => <Component {...props} />) as ComponentType<Props>;
  return (props) => <Memo key={locale()} {...props} />;
}
