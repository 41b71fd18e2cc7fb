import { Circle, CircleCheck, CircleDot } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Todo } from '#preload/calls.ts';

const MARKS = {
  pending: <Circle aria-label="To do" />,
  in_progress: <CircleDot aria-label="In progress" className="accent" />,
  done: <CircleCheck aria-label="Done" />,
};

export function Todos({ todos }: { todos: Todo[] }): ReactNode {
  return (
    <ul className="todos">
      {todos.map(({ text, status }, index) => (
        <li key={index} data-status={status}>
          {MARKS[status]}
          <span className="grow">{text}</span>
        </li>
      ))}
    </ul>
  );
}
