// usage: node browse.js DIRECTORY SEARCH...
// Loads each page from its file, with its scripts, types each search, and prints what it then holds.
const fs = require("node:fs");
const path = require("node:path");
const { JSDOM } = require("jsdom");

const [directory, ...searches] = process.argv.slice(2);

async function browse(name) {
  const { window } = await JSDOM.fromFile(path.join(directory, name), { runScripts: "dangerously", resources: "usable" });
  await new Promise((loaded) => window.addEventListener("load", loaded));
  const all = (selector) => [...window.document.querySelectorAll(selector)];
  const links = (inside) => all(`${inside} a`).map((each) => each.getAttribute("href"));
  const page = {
    html: all("main")[0].innerHTML,
    signatures: all(".signature").map((each) => each.textContent),
    links: links("body"),
    ids: all("[id]").map((each) => each.id),
    found: searches.map((text) => {
      all("#search")[0].value = text;
      all("#search")[0].dispatchEvent(new window.Event("input"));
      return links("#search-results:not([hidden])");
    }),
  };
  return {
    ...page,
    loads: all("[src], link, script, iframe, object").map((each) => each.getAttribute("src") ?? each.getAttribute("href")),
    handlers: all("*").flatMap((each) => each.getAttributeNames().filter((attribute) => attribute.startsWith("on"))),
    ran: "ran" in window,
  };
}

const names = fs.readdirSync(directory).filter((name) => name.endsWith(".html"));
Promise.all(names.map(async (name) => [name, await browse(name)])).then((pages) => {
  process.stdout.write(JSON.stringify(Object.fromEntries(pages)));
});
