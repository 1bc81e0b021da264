// What programs can rely on, as lists of facts. A later release may add facts, and may take none away.

/** Each command, argument and flag. A required flag is a fact of its absence too, so that none can be added. */
export function commandLineOf(command, parents = "") {
  const path = `${parents}${command.name()}`;
  const required = [
    ...command.registeredArguments.filter((argument) => argument.required).map(() => "an argument"),
    ...command.options.filter((option) => option.mandatory).map((option) => option.long),
  ];
  return [
    `${path} requires ${required.join(", ") || "nothing"}`,
    ...command.registeredArguments.map(
      ({ variadic }, place) => `${path} takes argument ${place + 1}${variadic ? " and more" : ""}`,
    ),
    ...command.options.flatMap(({ short, long, required, optional, argChoices = [] }) => [
      ...[short, long]
        .filter(Boolean)
        .map((flag) => `${path} ${flag}${required ? " VALUE" : optional ? " [VALUE]" : ""}`),
      ...argChoices.map((choice) => `${path} ${long} ${choice}`),
    ]),
    ...command.commands.flatMap((child) => commandLineOf(child, `${path} `)),
  ];
}

/** Each route and its inputs, from the OpenAPI description. */
export function inputsOfRoutes({ paths }) {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, { operationId, parameters = [], requestBody }]) => {
      const body = requestBody?.content["application/json"]?.schema ?? {};
      const required = [...parameters.filter((one) => one.required).map(({ name }) => name), ...(body.required ?? [])];
      const inputs = [
        ...parameters.map(({ name, schema }) => [name, schema]),
        ...Object.entries(body.properties ?? {}),
      ];
      return [
        `is ${operationId}`,
        `requires ${required.join(", ") || "nothing"}`,
        ...inputs.map(([name, { type }]) => `takes ${name} as ${type}`),
        ...inputs.flatMap(
          ([name, schema]) => (schema.items ?? schema).enum?.map((value) => `takes ${name} ${value}`) ?? [],
        ),
      ].map((fact) => `${method} ${path} ${fact}`);
    }),
  );
}

/** Keys that are data, such as the reasons for leaving rows out, and not part of a result's shape. */
const KEYED_BY_DATA = /\.(details|skipped|leftOut)$/;

/** The path and type of every value that is not null. All items of a list share a path. */
export function keysOf(value, path = "") {
  if (value === null) return [];
  if (Array.isArray(value)) return [`${path}: list`, ...new Set(value.flatMap((item) => keysOf(item, `${path}[]`)))];
  const inner = typeof value === "object" && !KEYED_BY_DATA.test(path) ? Object.entries(value) : [];
  return [
    `${path}: ${typeof value}`,
    ...inner.flatMap(([key, item]) => [`${path}.${key}`, ...keysOf(item, `${path}.${key}`)]),
  ];
}

export async function askRoute({ url }, path) {
  const reply = await fetch(`${url}/api/v1${path}`);
  return { [reply.status]: await reply.json() };
}
