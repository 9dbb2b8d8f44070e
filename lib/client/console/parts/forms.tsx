import type { ComponentChildren, JSX, Ref } from 'preact';
import { useState } from 'preact/hooks';

/** A form's fields by name, as text. An unticked box is absent. */
export type Fields = Partial<Record<string, string>>;

export function fieldsOf(form: HTMLFormElement): Fields {
  return Object.fromEntries(new FormData(form)) as Fields;
}

export function Form({
  onSubmit,
  formRef,
  class: className = 'row',
  children,
}: {
  onSubmit(fields: Fields, form: HTMLFormElement): void;
  formRef?: Ref<HTMLFormElement>;
  class?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <form
      ref={formRef}
      class={className}
      method="post"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(fieldsOf(event.currentTarget), event.currentTarget);
      }}
    >
      {children}
    </form>
  );
}

export function Field({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children.
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

/** For names, ids and keys, which a phone must not correct. */
export const VERBATIM = { autocapitalize: 'none', autocomplete: 'off', spellcheck: false } as const;

interface ChoiceProps {
  label: string;
  /** Each value with its caption. */
  options: Record<string, string> | readonly string[];
  name?: string;
  value?: string;
  onChange?(value: string): void;
}

export function Choice({ label, options, name, value, onChange }: ChoiceProps): JSX.Element {
  const entries = Array.isArray(options)
    ? options.map((option) => [option, option])
    : Object.entries(options);
  return (
    <Field label={label}>
      <select
        name={name}
        aria-label={label}
        value={value}
        onChange={(event) => onChange?.(event.currentTarget.value)}
      >
        {entries.map(([option, caption]) => (
          <option key={option} value={option}>
            {caption}
          </option>
        ))}
      </select>
    </Field>
  );
}

interface TypedProps<Value> {
  label: string;
  value: Value;
  format(value: Value): string;
  parse(text: string): Value;
  onChange(value: Value): void;
  inputMode?: 'decimal';
}

/** Keeps what was typed for as long as it means the value, so that "0." is not tidied to "0" under the cursor. */
export function TypedField<Value>({
  label,
  value,
  format,
  parse,
  onChange,
  inputMode,
}: TypedProps<Value>): JSX.Element {
  const [typed, setTyped] = useState<string>();
  const text = typed !== undefined && format(parse(typed)) === format(value) ? typed : format(value);
  const onInput = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    setTyped(currentTarget.value);
    onChange(parse(currentTarget.value));
  };
  return (
    <Field label={label}>
      <input {...VERBATIM} inputMode={inputMode} value={text} onInput={onInput} />
    </Field>
  );
}

/** Text that is no number is passed on as it is, for the settings' own check to name. */
function parseNumber(text: string): unknown {
  const number = Number(text.replace(',', '.'));
  if (text.trim() === '') return undefined;
  return Number.isFinite(number) ? number : text;
}

export function NumberField(props: Pick<TypedProps<unknown>, 'label' | 'value' | 'onChange'>): JSX.Element {
  return (
    <TypedField {...props} inputMode="decimal" format={(value) => String(value ?? '')} parse={parseNumber} />
  );
}
