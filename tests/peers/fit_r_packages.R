# Fit adabag and ada to the samples in FOLDER, and write one trace for each case there.
# Usage: Rscript fit_r_packages.R EXPORTERS FOLDER
arguments <- commandArgs(trailingOnly = TRUE)
source(file.path(arguments[1], "adabag_trace.R"))
source(file.path(arguments[1], "ada_trace.R"))
setwd(arguments[2])
library(rpart)

samples <- lapply(jsonlite::read_json("samples.json", simplifyVector = TRUE), function(sample) {
  data.frame(sample$features, y = factor(sample$labels))
})
depth <- function(levels) rpart.control(maxdepth = levels, cp = -1, minsplit = 0, xval = 0)

run <- function(write, name, sample, fit, ...) {
  set.seed(1)
  data <- samples[[sample]]
  tryCatch(
    write(fit(data), data, paste0(name, ".json"), ...),
    error = function(error) writeLines(conditionMessage(error), paste0(name, ".error"))
  )
}

with_adabag <- function(name, sample, rule, levels = 1, rounds = 12, ...) {
  fit <- function(data) adabag::boosting(y ~ ., data, FALSE, rounds, rule, depth(levels))
  run(write_adabag_trace, paste0("adabag-", name), sample, fit, coeflearn = rule, ...)
}
run(write_adabag_trace, "adabag-defaults", "two", function(data) {
  adabag::boosting(y ~ ., data, mfinal = 12)
})
run(write_adabag_trace, "adabag-literal", "three", function(data) {
  adabag::boosting(y ~ ., data, mfinal = 5, coeflearn = "Zhu")
})
run(write_adabag_trace, "adabag-variable", "two", function(data) {
  rule <- "Zhu"
  adabag::boosting(y ~ ., data, mfinal = 2, coeflearn = rule)
})
with_adabag("declared", "two", "Breiman", learning_rate = 0.5)
with_adabag("freund", "two", "Freund")
with_adabag("zhu", "three", "Zhu")
with_adabag("m1", "three", "Freund", levels = 3)
with_adabag("weak", "six", "Freund", rounds = 3)
with_adabag("perfect", "perfect", "Freund", rounds = 3)
with_adabag("late", "late", "Freund", levels = 2)
with_adabag("xor", "xor", "Freund", levels = 2, rounds = 3)

with_ada <- function(name, sample, levels = 1, ...) {
  fit <- function(data) ada::ada(y ~ ., data, iter = 12, bag.frac = 0, control = depth(levels), ...)
  run(write_ada_trace, paste0("ada-", name), sample, fit)
}
run(write_ada_trace, "ada-defaults", "two", function(data) ada::ada(y ~ ., data))
run(write_ada_trace, "ada-levels", "two", function(data) {
  ada::ada(data[1:3], factor(data$y, rev(levels(data$y))), iter = 5)
})
run(write_ada_trace, "ada-bagged", "two", function(data) {
  ada::ada(y ~ ., data, nu = 1, control = depth(1))
})
with_ada("full", "two", nu = 1)
with_ada("real", "two", type = "real")
with_ada("perfect", "perfect", nu = 1)
with_ada("late", "late", levels = 2, nu = 1)
with_ada("xor", "xor", nu = 1)
