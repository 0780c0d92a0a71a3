import assert from "node:assert/strict";
import { test } from "node:test";
import type { Symbol as EngineSymbol } from "plangraph";
import { symbolAt } from "./language.ts";

const symbols = ["var.key", "module.m", "module.m.out", "aws_vpc.a"].map((name) => ({ name }) as EngineSymbol);

test("the reference at the cursor finds its symbol", () => {
  const found = {
    "x = module.m[0].o|ut.id": "module.m.out",
    "x = module.m.oth|er": "module.m",
    "x = aws_vpc.a[var.k|ey].id": "var.key",
    "x = aws_v|pc.a[var.key].id": "aws_vpc.a",
    "x = aws_vpc.a|b.id": undefined,
    "x |= var.key": undefined,
  };
  for (const [line, name] of Object.entries(found)) {
    assert.equal(symbolAt(symbols, line.replace("|", ""), line.indexOf("|"))?.name, name, line);
  }
});
