// What HTMX does not do: tabs, the token, dropped files, the clipboard and downloads.
"use strict";

const $ = (selector) => document.querySelector(selector);
const on = (name, handler) => document.addEventListener(name, handler);
const contentOf = (element) => element.value ?? element.textContent;
const clear = (...selectors) => selectors.forEach((selector) => $(selector).replaceChildren());
const notify = (template) => $("#notice").replaceChildren($(template).content.cloneNode(true));
const mask = () => $("#entry").requestSubmit();
const mayDropMapping = (question) => !$("#mapping").value || confirm(question);

function showTab(chosen) {
  for (const tab of document.querySelectorAll("[role=tab]")) {
    tab.setAttribute("aria-selected", tab === chosen);
    $(`#${tab.getAttribute("aria-controls")}`).hidden = tab !== chosen;
  }
  clear("#notice");
  if (chosen.id === "tab-review" && $("#token").value) $("#unlock").requestSubmit();
}

// The token comes in the fragment, which a browser never sends, and leaves the address bar at once.
function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) {
    sessionStorage.setItem("token", given);
    history.replaceState(null, "", location.pathname + location.search);
  }
  $("#token").value = sessionStorage.getItem("token") ?? "";
  if (given) showTab($("#tab-review"));
}

function selectedWords() {
  const selection = getSelection();
  return selection.anchorNode?.parentElement?.closest("#original-text, #masked-text") ? `${selection}`.trim() : "";
}

function edit() {
  $("#file").value = "";
  clear("#original", "#masked", "#notice");
  $("#text").focus();
}

// A button names its action in a data attribute, whose value is the first argument.
const actions = {
  clear: (selector) => clear(selector),
  edit,
  pick: (selector) => $(selector).click(),
  example(text) {
    $("#text").value = text;
    $("#file").value = "";
    mask();
  },
  list(selector, button) {
    $(selector).value = `${$(selector).value}\n${button.dataset.words ?? selectedWords()}`.trim();
    mask();
  },
  async copy(selector, button) {
    await navigator.clipboard.writeText(contentOf($(selector)));
    button.dataset.label ??= button.textContent;
    button.textContent = button.dataset.done;
    setTimeout(() => (button.textContent = button.dataset.label), 2000);
  },
  save(selector, button) {
    const href = URL.createObjectURL(new Blob([contentOf($(selector))]));
    Object.assign(document.createElement("a"), { href, download: button.dataset.name }).click();
    URL.revokeObjectURL(href);
  },
  restart(question) {
    if (!mayDropMapping(question)) return;
    for (const field of document.querySelectorAll("#desk textarea, #mapping")) field.value = "";
    clear("#restored");
    edit();
  },
};

on("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.getAttribute("role") === "tab") showTab(button);
  for (const [name, value] of Object.entries(button?.dataset ?? {})) actions[name]?.(value, button);
});

on("keydown", ({ key, ctrlKey, metaKey, target }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) target.form?.requestSubmit();
  if (key === "Escape") clear("#notice");
  if (["ArrowLeft", "ArrowRight"].includes(key) && target.getAttribute("role") === "tab") {
    const other = target.nextElementSibling ?? target.previousElementSibling;
    other.focus();
    showTab(other);
  }
});

on("selectionchange", () => $("#hide-selection")?.toggleAttribute("disabled", !selectedWords()));

on("change", async ({ target }) => {
  if (target.closest("#options") && $("#original").hasChildNodes()) mask();
  if (target.id === "mapping-file" && target.files.length) {
    if (mayDropMapping(target.dataset.confirm)) {
      $("#mapping").value = await target.files[0].text();
      clear("#restored");
      edit();
      $("#answer").focus();
    }
    target.value = "";
  }
});

// Left to the browser, a dropped file would replace the page, and the mapping with it.
for (const name of ["dragover", "dragleave", "drop"]) {
  on(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    $("#desk").classList.toggle("dropping", name === "dragover");
    if (name === "drop" && !$("#desk").hidden) {
      $("#file").files = event.dataTransfer.files;
      mask();
    }
  });
}

on("htmx:configRequest", ({ detail }) => {
  detail.headers["Accept-Language"] = document.documentElement.lang;
  if (detail.path.startsWith("/review/")) {
    sessionStorage.setItem("token", $("#token").value.trim());
    detail.headers.Authorization = `Bearer ${encodeURIComponent($("#token").value.trim())}`;
  }
  if (detail.path === "/page/chat") detail.parameters.masked = contentOf($("#masked-text-whole"));
});

on("htmx:beforeRequest", (event) => {
  if (event.target.id !== "query") clear("#notice");
  if (event.target.id !== "entry") return;
  // If this request fails, an earlier document's text must not be there to copy.
  clear("#original", "#masked");
  if ($("#file").files[0]?.size > $("#oversized").dataset.bytes) {
    event.preventDefault();
    $("#file").value = "";
    notify("#oversized");
  }
});

on("htmx:afterRequest", ({ target, detail }) => {
  if (target.id === "entry" && detail.xhr.status >= 400) $("#file").value = "";
  if (detail.xhr.status === 401) clear("#board");
});

// A textarea that was typed in no longer shows its content.
on("htmx:oobAfterSwap", ({ detail }) => {
  if (detail.target.id === "answer") $("#answer").value = $("#answer").textContent;
});

on("htmx:sendError", () => notify("#offline"));
addEventListener("beforeunload", (event) => $("#mapping").value && event.preventDefault());
addEventListener("hashchange", takeToken);
addEventListener("load", takeToken);
