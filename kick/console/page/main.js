import { describeApp, updates } from "./api.js";
import { callsView } from "./calls.js";
import { routesView } from "./routes.js";
import { servicesView } from "./services.js";
import { toolsView } from "./tools.js";

const views = { routes: routesView(), tools: toolsView(), calls: callsView(), services: servicesView() };
const sectionOf = (name) => document.querySelector(`[data-view=${name}]`);
for (const [name, view] of Object.entries(views)) sectionOf(name).append(view.element);

// navigate shows the view that the URL names, as #view or #view/item. A link never makes a call.
function navigate() {
  const [wanted, item] = location.hash.slice(1).split("/");
  const current = Object.hasOwn(views, wanted) ? wanted : "routes";
  for (const name of Object.keys(views)) {
    sectionOf(name).hidden = name !== current;
    document.querySelector(`nav [href="#${name}"]`).ariaCurrent = name === current ? "page" : null;
  }
  views[current].open?.(item);
}

let described;

async function load() {
  const app = await describeApp();
  if (described === (described = JSON.stringify(app))) return;
  document.querySelector("#name").textContent = app.mcp?.name ?? "console";
  for (const view of Object.values(views)) view.show?.(app);
  navigate();
}

function say(state) {
  Object.assign(document.querySelector("#state"), { textContent: state, className: state });
}

// follow outlives restarts of the app. A hidden tab lets go, since a browser has few connections.
async function follow() {
  for (;;) {
    const hiding = new AbortController();
    document.addEventListener("visibilitychange", () => hiding.abort(), { signal: hiding.signal });
    if (!document.hidden) {
      try {
        await load();
        let first = true;
        for await (const update of updates(hiding.signal)) {
          say("live");
          views.calls.update(update, first);
          first = false;
        }
      } catch {
        // The app has stopped, or is being rebuilt.
      }
      say("reconnecting");
    }
    hiding.abort();
    await new Promise((resolve) => setTimeout(resolve, 500));
  }
}

addEventListener("hashchange", () => {
  navigate();
  load().catch(() => {}); // follow reports an app that has gone
});
navigate();
follow();
