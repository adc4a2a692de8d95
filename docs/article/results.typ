// The saved results, and how their numbers are written.

#let table-of(name) = csv("/figures/" + name + ".csv", row-type: dictionary)
#let sizes = json("/figures/parameters/claims_audit.json").parameters
#let version = json("/figures/parameters/claims_audit.json").version
#let claims = table-of("claims")
#let claim(name) = claims.find(row => row.claim == name)
#let numbers = table-of("published")
#let number(name) = numbers.find(row => row.name == name)

// A sentence that is true of these results only. If they change, the build stops here.
#let holds(condition, sentence) = {
  assert(condition, message: "The results no longer support a sentence of the article.")
  sentence
}

#let fixed(value, decimals) = {
  let digits = str(int(calc.round(float(value) * calc.pow(10, decimals))))
  digits = "0" * calc.max(decimals + 1 - digits.len(), 0) + digits
  if decimals == 0 { digits } else { digits.slice(0, -decimals) + "." + digits.slice(-decimals) }
}
#let significant(value, digits: 3) = {
  fixed(value, calc.max(digits - 1 - calc.floor(calc.log(float(value))), 0))
}
#let scientific(value) = {
  let power = calc.floor(calc.log(float(value)))
  $#fixed(float(value) / calc.pow(10.0, power), 1) times 10^#power$
}
#let percent(share) = fixed(100 * float(share), 0) + "%"

// Two decimals, or three where rounding would hide the side of an edge that a verdict turns on.
#let ratio(value) = {
  fixed(value, if fixed(value, 2) in ("0.00", "0.95", "1.00", "1.05") { 3 } else { 2 })
}
#let effect(row, suffix: "") = {
  let (mean, low, high) = ("effect", "low", "high").map(name => ratio(row.at(name + suffix)))
  if low == high { mean } else [#mean (#low to #high)]
}
// What a ratio means: 0.94 is "6% lower".
#let change(value) = {
  let size = 100 * calc.abs(float(value) - 1)
  fixed(size, if size < 0.95 { 1 } else { 0 }) + if float(value) < 1 { "% lower" } else { "% higher" }
}
#let textbook(row) = effect(row, suffix: "_textbook")

#let agreement = table-of("agreement")
#let test-of(paper, table, name) = {
  agreement.find(row => (row.paper, row.table, row.implementation) == (paper, table, name))
}
#let is-rejected(row) = float(row.p) < 0.05
#let p-value(row) = $p = #fixed(row.p, 2)$
#let tally(row) = [#row.n_inside of #row.n_numbers]

// The ratio of a claim after one change of the matched reading.
#let changed(row, change) = {
  table-of("claims/sensitivity").find(it => it.claim == row.claim and it.change == change)
}
#let turns(row, change) = changed(row, change).turns == "True"

// Whether our figure shows what the paper describes.
#let check(paper, statement) = table-of(paper + "/figure_checks").find(row => row.statement == statement)
#let shown(row) = [#row.statement: *#if row.is_shown == "True" [yes] else [no]*, #row.evidence.]

#let is-usual(row) = {
  float(row.single_low) <= float(row.paper_effect) and float(row.paper_effect) <= float(row.single_high)
}
#let singles(row) = [#ratio(row.single_low) to #ratio(row.single_high)]
