// usage: node tokenize.js GRAMMAR < TEXTS
// For each text, it prints a letter for each character: comment, string, number, keyword or `_`.
const fs = require("node:fs");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const LETTERS = { c: /^comment/, s: /^string/, n: /^constant.numeric/, k: /^(keyword|storage|constant.language)/ };

async function main() {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => JSON.parse(fs.readFileSync(process.argv[2], "utf8")),
  });
  const grammar = await registry.loadGrammar("source.mochi");
  const marked = JSON.parse(fs.readFileSync(0, "utf8")).map((text) => {
    let stack = textmate.INITIAL;
    const lines = text.split("\n").map((line) => {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
      stack = ruleStack;
      return tokens.map(({ startIndex, endIndex, scopes }) => {
        const letter = Object.keys(LETTERS).find((each) => LETTERS[each].test(scopes[1] ?? "")) ?? "_";
        return letter.repeat([...line.slice(startIndex, endIndex)].length);
      });
    });
    return lines.map((parts) => parts.join("")).join("\n");
  });
  process.stdout.write(JSON.stringify(marked));
}

main();
