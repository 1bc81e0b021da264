// docs/commands.md is the command's own help. After changing an option, run `npm test -- -u reference-docs`.
import { expect, test } from "vitest";
import { createProgram } from "../src/cli/program.js";

const withSubcommands = (command) => [command, ...command.commands.flatMap(withSubcommands)];
const commands = withSubcommands(createProgram());
const pathOf = (command) => (command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name());

test("every command and option says what it does", () => {
  const silent = commands.flatMap((command) => [
    ...(command.description() ? [] : [pathOf(command)]),
    ...command.options.filter((option) => !option.description).map((option) => `${pathOf(command)} ${option.flags}`),
  ]);
  expect(silent).toEqual([]);
});

test("the command reference is up to date", async () => {
  const sections = commands.map((command) => {
    command.configureHelp({ helpWidth: 116, showGlobalOptions: false });
    const help = command
      .helpInformation()
      .replace(/\nCohort:\n(?: .*\n)+/, (flags) => (command.name() === "list" ? flags : "\nCohort: as for `list`\n"));
    return `## ${pathOf(command)}\n\n\`\`\`text\n${help.trimEnd()}\n\`\`\`\n`;
  });
  const introduction = `# Commands

Results go to standard output; progress and warnings go to standard error. The exit code is 0 when the work is done,
1 when it failed and 2 for wrong usage. This page is made from the command's own help.
`;
  await expect([introduction, ...sections].join("\n")).toMatchFileSnapshot("../docs/commands.md");
});
