import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface FormProps {
  submit: string;
  /** Gets the fields that are filled in, trimmed. */
  onSubmit: (fields: Record<string, string>) => void;
  isBusy?: boolean;
  children?: ComponentChildren;
}

export function Form({ submit, onSubmit, isBusy, children }: FormProps): JSX.Element {
  function handle(event: SubmitEvent): void {
    event.preventDefault();
    const fields = [...new FormData(event.target as HTMLFormElement)].map(([name, value]) => [
      name,
      String(value).trim(),
    ]);
    if (!isBusy) onSubmit(Object.fromEntries(fields.filter(([, value]) => value)));
  }
  return (
    <form onSubmit={handle}>
      {children}
      <button type="submit" class="primary" aria-disabled={isBusy}>
        {submit}
      </button>
    </form>
  );
}

interface FieldProps {
  label: string;
  name: string;
  initial?: string | null;
  hint?: string;
  type?: "password" | "number";
  required?: boolean;
  isWide?: boolean;
}

export function Field({ label, name, initial, hint, type, required, isWide }: FieldProps): JSX.Element {
  return (
    <label class={isWide ? "wide" : undefined}>
      {label}
      <input
        {...{ name, required }}
        type={type as "text"}
        defaultValue={initial ?? ""}
        placeholder={hint}
        autoComplete="off"
      />
    </label>
  );
}

/** `none` names the choice of nothing. */
export function Choice({
  label,
  name,
  initial,
  options,
  none,
}: FieldProps & { options: readonly string[]; none?: string }): JSX.Element {
  const select = useRef<HTMLSelectElement>(null);
  useLayoutEffect(() => {
    if (initial) select.current!.value = initial;
  }, [initial]);
  return (
    <label>
      {label}
      <select name={name} ref={select}>
        {none && <option value="">{none}</option>}
        {options.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </label>
  );
}

export function FileField({
  label,
  accept,
  onFile,
}: {
  label: string;
  accept?: string;
  onFile: (file: File) => void;
}): JSX.Element {
  function handle({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    if (currentTarget.files?.[0]) onFile(currentTarget.files[0]);
    currentTarget.value = "";
  }
  return (
    <label class="button">
      {label}
      <input class="unseen" type="file" accept={accept} onChange={handle} />
    </label>
  );
}

export const listOf = (text: string | null | undefined): string[] | undefined => text?.split(/[\s,;]+/).filter(Boolean);
