// Recipe cards. A recipe's picture is never loaded.

const OPEN_RECIPES = 3; // With more than these in view, the methods are folded so that the cards can be compared.
const titleOf = (recipe) => recipe.title || t("Untitled recipe");
const minutesOf = (recipe) => recipe.total_minutes ?? ((recipe.prep_minutes ?? 0) + (recipe.cook_minutes ?? 0) || null);
const duration = (minutes) => (minutes < 120 ? t("{} min", minutes) : t("{} h {} min", Math.floor(minutes / 60), minutes % 60));
const servingsOf = ({ servings }) => (/^\d+$/.test(servings) ? t("serves {}", servings) : servings);
/** An older feed has only the page's own name for a food. */
const foodsOf = (recipe) => [...new Set(recipe.ingredients.flatMap((each) => (each?.foods?.length ? each.foods : each?.name)))];

/** The page's own words, with the amount set to the right where it follows the name. */
function ingredientLine({ text, name, amount }) {
  const start = amount && !text.startsWith(amount) ? text.lastIndexOf(amount) : -1;
  const before = text.slice(0, Math.max(start, 0));
  const inBrackets = before.split(/[(（]/).length > before.split(/[)）]/).length;
  if (!before.includes(name) || inBrackets) return el("li", text);
  return el("li", el("span", before.replace(/[\s:：…・.]{1,40}$/, "")), el("span", text.slice(start)));
}

function ingredientList(ingredients) {
  return el("ul.ingredients", ingredients.map((ingredient, place) => {
    const { group, text } = ingredient;
    const isMarked = group?.length === 1 && text.slice(0, 2).includes(group);
    const opensGroup = (group ?? null) !== (ingredients[place - 1]?.group ?? null) && !isMarked;
    return [opensGroup && el("li.group", group), ingredientLine(ingredient)];
  }));
}

function recipeCard(recipe, open) {
  const minutes = minutesOf(recipe);
  return el("article.card.recipe",
    el("h2", titleOf(recipe)),
    el("div.row", changeBadge(recipe), recipe.tastes.map((taste) => badge(taste, "warn")),
      el("span.quiet", dotted(servingsOf(recipe), minutes && duration(minutes), t("{} ingredient(s)", recipe.ingredients.length)))),
    ingredientList(recipe.ingredients),
    folded(t("{} step(s)", recipe.steps.length), () => el("ol.steps", recipe.steps.map((step) => el("li.text", step))),
      open || isSought(recipe.steps)),
    previously(recipe, (value, field) => shown(field === "ingredients" ? value.map((each) => each.text) : value)),
    el("div.row", el("span.quiet", recipe.keyword), el("span.end", sourceLink(recipe))));
}

SECTIONS.push({
  id: "recipes",
  title: "Recipes",
  noun: "{} recipe(s)",
  kinds: { recipe: (record) => [record.ingredients, record.steps, record.tastes].every(Array.isArray) },
  facets: { "Taste": (recipe) => recipe.tastes, "Ingredient": foodsOf },
  orders: {
    "Surest first": (recipe) => recipe.score,
    "Quickest": (recipe) => minutesOf(recipe) && -minutesOf(recipe),
    "Fewest ingredients": (recipe) => -recipe.ingredients.length,
  },
  glance: (recipes) => recipes.slice(0, 3).map((recipe) => el("div",
    el("p.oneline", titleOf(recipe), " ", recipe.tastes.map((taste) => badge(taste, "warn"))),
    el("p.quiet.oneline", recipe.ingredients.map((each) => each.name).join(", ")))),
  draw: (recipes) => paged(el("div.grid"), recipes, 18, (recipe) => recipeCard(recipe, recipes.length <= OPEN_RECIPES)),
});
