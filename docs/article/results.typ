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
#let textbook(row) = effect(row, suffix: "_textbook")

#let is-inside(row) = float(row.low) <= float(row.published) and float(row.published) <= float(row.high)
#let tally(rows) = [#rows.filter(is-inside).len() of #rows.len()]
#let of-problem(start, rows: numbers) = rows.filter(row => row.name.starts-with(start))
#let predicted(rows) = rows.filter(row => row.matched_on == "False")
#let is-usual(row) = {
  float(row.single_low) <= float(row.paper_effect) and float(row.paper_effect) <= float(row.single_high)
}
#let singles(row) = [#ratio(row.single_low) to #ratio(row.single_high)]
