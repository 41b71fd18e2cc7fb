/** A ref for the field that a dialog should focus as it opens. React's own `autoFocus` acts before that. */
export function autofocus(field: HTMLElement | null): void {
  if (field) field.autofocus = true;
}
