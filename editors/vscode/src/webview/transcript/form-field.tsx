import type { EnumOption } from '@agentclientprotocol/sdk';
import type { FormValues } from '../../shared/panel';

interface Choices {
  enum?: string[];
  oneOf?: EnumOption[];
  anyOf?: EnumOption[];
}

/** The parts of ACP's property schemas that a form draws. */
export interface Field extends Choices {
  type: string;
  title?: string;
  description?: string;
  default?: FormValues[string];
  items?: Choices;
  format?: string;
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
}

const inputTypes: Record<string, string | undefined> = { email: 'email', uri: 'url', date: 'date' };

export function FormField({ name, field, required }: { name: string; field: Field; required: boolean }) {
  const title = field.title ?? name;
  if (field.type === 'boolean') {
    return (
      <label class="check" title={field.description}>
        <input type="checkbox" name={name} defaultChecked={field.default === true} /> {title}
      </label>
    );
  }
  const options = optionsOf(field.items ?? field);
  if (options.length === 0) {
    return (
      <label>
        {title} <span class="muted">{field.description}</span>
        <input
          class="field"
          name={name}
          required={required}
          defaultValue={String(field.default ?? '')}
          {...limits(field)}
        />
      </label>
    );
  }
  const many = field.type === 'array';
  return (
    <fieldset>
      <legend>
        {title} <span class="muted">{field.description}</span>
      </legend>
      {options.map((option) => (
        <label class="check">
          <input
            type={many ? 'checkbox' : 'radio'}
            name={name}
            value={option.const}
            required={required && !many}
            defaultChecked={[field.default].flat().includes(option.const)}
          />
          {option.title}
        </label>
      ))}
    </fieldset>
  );
}

/** Returns the field's entry in the answer, or none if it was left empty. */
export function readField(data: FormData, name: string, field: Field): [string, FormValues[string]][] {
  if (field.type === 'boolean') return [[name, data.has(name)]];
  const values = data.getAll(name) as string[];
  if (field.type === 'array') return [[name, values]];
  const [value] = values;
  return value ? [[name, isNumeric(field) ? Number(value) : value]] : [];
}

function optionsOf({ enum: values = [], oneOf, anyOf }: Choices): EnumOption[] {
  return oneOf ?? anyOf ?? values.map((value) => ({ const: value, title: value }));
}

function isNumeric({ type }: Field): boolean {
  return type === 'number' || type === 'integer';
}

function limits(field: Field) {
  const { type, format = '', pattern, minLength, maxLength, minimum: min, maximum: max } = field;
  if (isNumeric(field)) return { type: 'number', step: type === 'integer' ? 1 : 'any', min, max };
  // A schema's pattern may match anywhere; an input's must match all of the text.
  return { type: inputTypes[format] ?? 'text', pattern: pattern && `.*(?:${pattern}).*`, minLength, maxLength };
}
