import { load, type Request } from "plangraph";

const request: Request = {
  files: {
    "main.tf": `
      resource "terraform_data" "network" {}
      resource "terraform_data" "server" { input = terraform_data.network.id }`,
  },
};

const planner = await load();
const result = await planner.plan(request);
for (const step of result.steps) console.log(step.wave, step.id);

const answer = await planner.why(request, { a: "terraform_data.network", b: "terraform_data.server" });
console.log(answer.relation);

const misspelt = await planner.plan({ files: { "main.tf": 'resource "random_pet" "a" { lenght = 2 }' } });
console.log(misspelt.diagnostics[0]?.id);

// @ts-expect-error The types are real: there is no such engine.
request.options = { engine: "pulumi" };
