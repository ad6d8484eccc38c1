// Searches the names and summaries of every page. They are only ever shown as text.
"use strict";

const MOST_SHOWN = 100;
const input = document.getElementById("search");
const results = document.getElementById("search-results");
const content = document.getElementById("page-content");

function element(tag, text) {
  const made = document.createElement(tag);
  made.textContent = text;
  return made;
}

// The lower the closer, or -1 unless the entry has each of the words.
function rank([name, library, , summary], words) {
  const own = name.toLowerCase();
  const all = `${library}.${name} ${summary}`.toLowerCase();
  if (!words.every((word) => all.includes(word))) return -1;
  const last = own.split(".").pop();
  const tests = [(word) => last === word, (word) => last.startsWith(word), (word) => own.includes(word)];
  const place = tests.findIndex((test) => words.some(test));
  return place < 0 ? tests.length : place;
}

function search() {
  const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = window.searchIndex
    .map((entry) => [rank(entry, words), entry])
    .filter(([place]) => place >= 0)
    .sort((a, b) => a[0] - b[0]);
  const list = document.createElement("dl");
  for (const [, [name, library, address, summary]] of found.slice(0, MOST_SHOWN)) {
    const link = element("a", name);
    link.href = address;
    const term = element("dt", "");
    term.append(link, " ", element("small", library));
    list.append(term, element("dd", summary));
  }
  const count = found.length === 1 ? "1 result" : `${found.length || "No"} results`;
  results.replaceChildren(element("h1", count), list);
  results.hidden = !words.length;
  content.hidden = !results.hidden;
}

function clear() {
  input.value = "";
  search();
}

input.addEventListener("input", search);
// A link may lead to this very page, which the results are hiding.
document.addEventListener("click", (event) => event.target.closest("a") && input.value && clear());
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== input) {
    event.preventDefault();
    input.focus();
  } else if (event.key === "Escape") {
    clear();
  } else if (event.key === "Enter" && event.target === input && !results.hidden) {
    results.querySelector("a")?.click();
  }
});
