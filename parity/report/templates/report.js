const cases = [...document.querySelectorAll(".case")];
const form = document.getElementById("filters");
const choices = ["verdict", "method", "set"];

function filter() {
  const text = form.elements.text.value.toLowerCase();
  for (const item of cases) {
    const words = [...item.querySelectorAll(".name, .cause")].map((part) => part.textContent);
    item.hidden =
      !words.join(" ").toLowerCase().includes(text) ||
      choices.some((name) => !["", item.dataset[name]].includes(form.elements[name].value));
  }
  const shown = cases.filter((item) => !item.hidden).length;
  form.querySelector("output").value = `${shown} of ${cases.length} cases`;
}

// The page holds each listing once. Without scripts, the links lead to it.
function showCode(item) {
  for (const link of item.querySelectorAll("a.listing")) {
    const listing = document.getElementById(link.hash.slice(1)).cloneNode(true);
    listing.removeAttribute("id");
    link.replaceWith(listing);
  }
}

for (const item of cases) {
  item.addEventListener("toggle", () => showCode(item));
  if (item.open) showCode(item);
}
for (const cell of document.querySelectorAll(".map button")) {
  cell.addEventListener("click", () => {
    form.reset();
    form.elements.method.value = cell.dataset.method;
    form.elements.set.value = cell.dataset.set;
    filter();
    form.scrollIntoView();
    cases.find((item) => !item.hidden).querySelector("summary").focus({ preventScroll: true });
  });
}
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
form.hidden = false;
document.getElementById("listings")?.setAttribute("hidden", "");
filter();
